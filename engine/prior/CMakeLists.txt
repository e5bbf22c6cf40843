target_sources(primejump_engine PRIVATE
               belief.cpp block_design.cpp cells.cpp describe_prior.cpp elicitation.cpp
               expert_table.cpp hyperparameters.cpp log_gamma_sum.cpp maximum_entropy.cpp
               odds_moments.cpp prior_report.cpp propriety.cpp resolve_prior.cpp save_prior.cpp
               statements.cpp)
