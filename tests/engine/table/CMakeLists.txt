primejump_add_test(table SOURCES holes_test.cpp read_table_test.cpp table_test.cpp
                   LIBRARIES primejump::engine)
