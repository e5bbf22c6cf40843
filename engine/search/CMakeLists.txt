target_sources(primejump_engine PRIVATE
  agreement.cpp assessor.cpp hidden_cases.cpp pacer.cpp posterior.cpp prior_inclusion.cpp
  rare_side.cpp report_inclusion.cpp
  report_models.cpp report_verdict.cpp result.cpp run_enumeration.cpp run_sampler.cpp search.cpp
  settings.cpp term_index.cpp uncertainty.cpp verification.cpp)
