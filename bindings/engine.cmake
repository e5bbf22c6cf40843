# Defines primejump::primejump for the R and Python packages, each of which carries a copy of this
# file and of the engine's sources. Compiling those takes minutes, so an installed primejump of the
# same version comes first. -DCMAKE_DISABLE_FIND_PACKAGE_primejump=ON ignores it.
function(primejump_find_or_build sources)
  file(STRINGS ${sources}/CMakeLists.txt project_line REGEX "^project\\(")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${project_line}")
  find_package(primejump ${version} EXACT CONFIG QUIET)
  if(primejump_FOUND)
    message(STATUS "Using primejump ${version} in ${primejump_DIR}")
  else()
    message(STATUS "Compiling primejump ${version}, which takes a few minutes")
    add_subdirectory(${sources} engine EXCLUDE_FROM_ALL)
  endif()
endfunction()
