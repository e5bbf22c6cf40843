target_sources(primejump_engine PRIVATE bayesian_ipf.cpp design.cpp fitter.cpp margins.cpp)
