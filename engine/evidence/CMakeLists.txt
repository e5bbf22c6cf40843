target_sources(primejump_engine PRIVATE binary_hole.cpp bridge.cpp calibration.cpp compare.cpp conjugate.cpp refinement.cpp residual.cpp symptoms.cpp verifier.cpp)
