target_sources(primejump_engine PRIVATE report.cpp search_alphas.cpp)
