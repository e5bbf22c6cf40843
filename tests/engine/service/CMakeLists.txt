primejump_add_test(service SOURCES service_test.cpp LIBRARIES primejump::engine)
