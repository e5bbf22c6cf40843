target_sources(primejump_engine PRIVATE bridge_estimate.cpp cholesky.cpp stirling.cpp student.cpp table_kernels.cpp)
