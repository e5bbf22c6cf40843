primejump_add_test(samplers SOURCES diagnostics_test.cpp moves_test.cpp LIBRARIES primejump::samplers)
