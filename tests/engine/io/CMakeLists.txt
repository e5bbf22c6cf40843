primejump_add_test(io SOURCES config_test.cpp output_test.cpp
                   LIBRARIES primejump::engine nlohmann_json::nlohmann_json)
