find_package(benchmark REQUIRED CONFIG)

add_executable(primejump_bench main.cpp chains.cpp parameters.cpp scores.cpp)
primejump_configure(primejump_bench)
target_include_directories(primejump_bench PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_compile_definitions(primejump_bench PRIVATE PRIMEJUMP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(primejump_bench PRIVATE primejump::primejump benchmark::benchmark)
