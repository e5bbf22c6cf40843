primejump_add_test(simulation SOURCES simulate_test.cpp LIBRARIES primejump::engine)
