primejump_add_test(sensitivity SOURCES sensitivity_test.cpp
                   LIBRARIES primejump::engine nlohmann_json::nlohmann_json)
