target_sources(primejump_engine PRIVATE benchmark_directory.cpp load_benchmark.cpp measure.cpp
               plots.cpp reference_file.cpp run_benchmark.cpp series.cpp svg.cpp tables.cpp)
