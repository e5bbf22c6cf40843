# The language level and warnings of everything that the project compiles.
function(primejump_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         $<$<BOOL:${PRIMEJUMP_WARNINGS_AS_ERRORS}>:-Werror>)
  # A parent project that sets no build type would otherwise get an unoptimised sampler.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    separate_arguments(release_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS_RELEASE}")
    target_compile_options(${target} BEFORE PRIVATE ${release_flags})
  endif()
endfunction()

# One layer of the library, as primejump::<name>, with its public headers in include/.
function(primejump_add_layer name)
  add_library(primejump_${name} STATIC ${ARGN})
  add_library(primejump::${name} ALIAS primejump_${name})
  set_target_properties(primejump_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(primejump_${name} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  primejump_configure(primejump_${name})
  if(PRIMEJUMP_INSTALL)
    install(TARGETS primejump_${name} EXPORT primejumpTargets)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()
