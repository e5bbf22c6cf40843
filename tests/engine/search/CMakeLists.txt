primejump_add_test(search SOURCES brute_force.cpp search_test.cpp wide_search_test.cpp
                   LIBRARIES primejump::engine)
