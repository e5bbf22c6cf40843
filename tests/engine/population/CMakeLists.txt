primejump_add_test(population SOURCES command_test.cpp gaps_test.cpp size_test.cpp
                   LIBRARIES primejump::engine Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(population_tests PRIVATE
                           PRIMEJUMP_PROGRAM="$<TARGET_FILE:primejump_cli>")
add_dependencies(population_tests primejump_cli)
