target_sources(primejump_engine PRIVATE cell_numbers.cpp read_table.cpp table.cpp)
