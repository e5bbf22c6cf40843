primejump_add_layer(samplers src/diagnostics.cpp src/model_prior.cpp)
target_link_libraries(primejump_samplers PUBLIC primejump::graphs
                      PRIVATE Boost::headers Eigen3::Eigen TBB::tbb fmt::fmt)
