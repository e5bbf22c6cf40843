cmake_minimum_required(VERSION 3.22)
project(primejump VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Bayesian selection of log-linear models")

option(PRIMEJUMP_BUILD_TESTS "Build the tests" OFF)
option(PRIMEJUMP_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(PRIMEJUMP_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(graphs)
add_subdirectory(samplers)
add_subdirectory(engine)

# The whole library, for users who need not know the layers.
add_library(primejump INTERFACE)
add_library(primejump::primejump ALIAS primejump)
target_link_libraries(primejump INTERFACE primejump::engine)

include(cmake/Install.cmake)

if(PRIMEJUMP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PRIMEJUMP_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
