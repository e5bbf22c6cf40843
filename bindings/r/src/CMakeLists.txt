cmake_minimum_required(VERSION 3.22)
project(primejump_r LANGUAGES CXX)

include(../tools/engine.cmake)
primejump_find_or_build(${CMAKE_CURRENT_SOURCE_DIR}/../tools/primejump)

execute_process(COMMAND ${R_HOME}/bin/Rscript -e
                "cat(R.home('include'), system.file('include', package = 'Rcpp'), sep = ';')"
                OUTPUT_VARIABLE r_includes COMMAND_ERROR_IS_FATAL ANY)

# R's own symbols are resolved when R loads the module.
add_library(primejump_r MODULE call.cpp)
target_include_directories(primejump_r SYSTEM PRIVATE ${r_includes})
target_link_libraries(primejump_r PRIVATE primejump::primejump)
target_link_options(primejump_r PRIVATE
                    "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>dynamic_lookup,LINKER:--exclude-libs=ALL>")
set_target_properties(primejump_r PROPERTIES PREFIX "" OUTPUT_NAME primejump SUFFIX .so
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
