primejump_add_test(evidence
                   SOURCES bayesian_ipf_test.cpp evidence_test.cpp link_test.cpp oracles.cpp
                           prior_table_test.cpp residual_test.cpp verifier_test.cpp wide_test.cpp zeros_test.cpp
                   LIBRARIES primejump::engine Eigen3::Eigen)
