# A project of its own, which sees primejump as an installed package or, given a URL, fetches it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(PRIMEJUMP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(primejump GIT_REPOSITORY ${PRIMEJUMP_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(primejump)
else()
  find_package(primejump 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE primejump::primejump)

if(EXAMPLES)
  enable_testing()
  add_subdirectory(${EXAMPLES} examples)
endif()

# Each installed header must compile alone.
if(HEADERS)
  file(GLOB_RECURSE headers ${HEADERS}/*.hpp)
  set(sources)
  foreach(header IN LISTS headers)
    file(RELATIVE_PATH name ${HEADERS} ${header})
    file(CONFIGURE OUTPUT headers/${name}.cpp CONTENT "#include <${name}>\n")
    list(APPEND sources ${PROJECT_BINARY_DIR}/headers/${name}.cpp)
  endforeach()
  add_library(headers OBJECT ${sources})
  target_link_libraries(headers PRIVATE primejump::primejump)
endif()
