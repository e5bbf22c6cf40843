primejump_add_test(evidence SOURCES evidence_test.cpp oracles.cpp residual_test.cpp
                   LIBRARIES primejump::engine Eigen3::Eigen)
