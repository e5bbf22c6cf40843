primejump_add_test(benchmark SOURCES benchmark_test.cpp LIBRARIES primejump::engine)
