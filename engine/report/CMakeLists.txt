target_sources(primejump_engine PRIVATE benchmark_page.cpp best_fit.cpp conditional_page.cpp
               excerpt.cpp page.cpp run_page.cpp search_parts.cpp)

# Sets a variable to the joined text of some files of the page.
function(primejump_read_page variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    file(READ ${CMAKE_CURRENT_SOURCE_DIR}/page/${name} text)
    string(APPEND joined "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

# The page becomes a string literal at configure time, so that clang-tidy needs no build.
primejump_read_page(frame page.html)
primejump_read_page(style style.css)
primejump_read_page(library vendor/d3.min.js)
primejump_read_page(licence vendor/LICENSE.txt)
# They share one scope, and each may use those before it.
primejump_read_page(scripts text.js elements.js figure.js charts.js graph_layout.js graph.js
                    heat_map.js inclusion.js models.js effects.js traces.js sensitivity.js fit.js
                    population.js data.js methods.js run.js conditional.js benchmark.js main.js)
string(CONFIGURE "${frame}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_source_files_properties(page.cpp TARGET_DIRECTORY primejump_engine PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
                            COMPILE_OPTIONS -Wno-overlength-strings)
