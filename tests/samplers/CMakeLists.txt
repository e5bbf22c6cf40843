primejump_add_test(samplers SOURCES diagnostics_test.cpp LIBRARIES primejump::samplers)
