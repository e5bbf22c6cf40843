target_sources(primejump_engine PRIVATE
  binary_hole.cpp bridge.cpp calibration.cpp compare.cpp conjugate.cpp conjugate_probe.cpp
  link.cpp margin_sums.cpp prediction.cpp prior_counts.cpp pseudo.cpp refinement.cpp
  residual.cpp symptoms.cpp verifier.cpp)
