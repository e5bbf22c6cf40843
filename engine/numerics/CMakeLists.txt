target_sources(primejump_engine PRIVATE
  batch_kernels.cpp bridge_estimate.cpp cholesky.cpp log_rising.cpp stirling.cpp student.cpp
  table_kernels.cpp)
