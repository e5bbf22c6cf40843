primejump_add_test(parameters
                   SOURCES draws_test.cpp
                   LIBRARIES primejump::engine)
