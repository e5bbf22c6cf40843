find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# primejump_add_test(name SOURCES ... LIBRARIES ...) builds <name>_tests.
function(primejump_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  primejump_configure(${name}_tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests
                             ${PROJECT_SOURCE_DIR}/engine)
  target_compile_definitions(${name}_tests PRIVATE PRIMEJUMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(part graphs samplers engine/table engine/evidence engine/joint engine/search
        engine/parameters engine/prior engine/sensitivity engine/conditional engine/io
        engine/geometry engine/simulation engine/benchmark engine/report engine/service
        engine/cli engine/embedding engine/population)
  add_subdirectory(${part})
endforeach()

add_test(NAME consumer
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
                 -DWORK=${CMAKE_CURRENT_BINARY_DIR}/consumer -DGENERATOR=${CMAKE_GENERATOR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS_SANITIZE}"
                 -DSOURCE=${PROJECT_SOURCE_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/run.cmake)
# It compiles the examples and every header.
set_tests_properties(consumer PROPERTIES TIMEOUT 900)

add_test(NAME subproject
         COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/consumer/parent
                 -B ${CMAKE_CURRENT_BINARY_DIR}/parent -G ${CMAKE_GENERATOR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
