primejump_add_test(table SOURCES read_table_test.cpp table_test.cpp LIBRARIES primejump::engine)
