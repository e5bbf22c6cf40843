# A project of its own, built against an installed primejump. Each example checks its own answer.
cmake_minimum_required(VERSION 3.22)
project(primejump_examples LANGUAGES CXX)

if(NOT TARGET primejump::primejump)
  find_package(primejump 0.1 REQUIRED)
endif()

set(CZECH_CSV ${CMAKE_CURRENT_SOURCE_DIR}/../configs/data/czech.csv
    CACHE FILEPATH "The Czech autoworkers table")

enable_testing()
foreach(name from_memory own_prior own_move gaussian by_hand watch_and_cancel)
  add_executable(${name} ${name}.cpp)
  target_compile_definitions(${name} PRIVATE CZECH_CSV="${CZECH_CSV}")
  target_link_libraries(${name} PRIVATE primejump::primejump)
  add_test(NAME example_${name} COMMAND ${name})
endforeach()
