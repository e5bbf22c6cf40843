primejump_add_test(conditional SOURCES conditional_test.cpp
                   LIBRARIES primejump::engine nlohmann_json::nlohmann_json)
