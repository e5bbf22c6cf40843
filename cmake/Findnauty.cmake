# Defines nauty::nauty. nauty has no CMake package, and not every build of it has a pkg-config file.

# Debian keeps nauty.h, which depends on the architecture, apart from the other headers.
find_path(nauty_INCLUDE_DIR nausparse.h PATH_SUFFIXES nauty)
find_path(nauty_ARCH_INCLUDE_DIR nauty.h PATH_SUFFIXES nauty)
find_library(nauty_LIBRARY nauty)
mark_as_advanced(nauty_INCLUDE_DIR nauty_ARCH_INCLUDE_DIR nauty_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(nauty REQUIRED_VARS nauty_LIBRARY nauty_INCLUDE_DIR
                                  nauty_ARCH_INCLUDE_DIR)

if(nauty_FOUND AND NOT TARGET nauty::nauty)
  add_library(nauty::nauty UNKNOWN IMPORTED)
  set_target_properties(nauty::nauty PROPERTIES IMPORTED_LOCATION "${nauty_LIBRARY}")
  target_include_directories(nauty::nauty INTERFACE "${nauty_INCLUDE_DIR}"
                             "${nauty_ARCH_INCLUDE_DIR}")
endif()
