primejump_add_test(joint SOURCES hidden_cases_test.cpp joint_test.cpp line_proposal_test.cpp
                   LIBRARIES primejump::engine Boost::headers)
