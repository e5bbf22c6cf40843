primejump_add_test(joint SOURCES joint_test.cpp line_proposal_test.cpp
                   LIBRARIES primejump::engine Boost::headers)
