primejump_add_test(prior
                   SOURCES command_test.cpp elicitation_test.cpp moments_test.cpp propriety_test.cpp
                   LIBRARIES primejump::engine Boost::headers Eigen3::Eigen fmt::fmt
                             nlohmann_json::nlohmann_json)
target_compile_definitions(prior_tests PRIVATE PRIMEJUMP_PROGRAM="$<TARGET_FILE:primejump_cli>")
add_dependencies(prior_tests primejump_cli)
