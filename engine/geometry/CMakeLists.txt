target_sources(primejump_engine PRIVATE geometry.cpp induced_prior.cpp)
