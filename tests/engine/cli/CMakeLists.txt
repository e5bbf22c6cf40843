primejump_add_test(cli SOURCES cli_test.cpp ${PROJECT_SOURCE_DIR}/engine/cli/progress_display.cpp
                   LIBRARIES primejump::engine fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE PRIMEJUMP_PROGRAM="$<TARGET_FILE:primejump_cli>")
add_dependencies(cli_tests primejump_cli)
