primejump_add_test(embedding SOURCES check_move_test.cpp extensions_test.cpp
                   LIBRARIES primejump::engine)
