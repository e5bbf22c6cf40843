target_sources(primejump_engine PRIVATE
               belief.cpp block_design.cpp cells.cpp elicitation.cpp expert_table.cpp
               hyperparameters.cpp log_gamma_sum.cpp propriety.cpp resolve_prior.cpp)
