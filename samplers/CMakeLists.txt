primejump_add_layer(samplers src/model_prior.cpp)
target_link_libraries(primejump_samplers PUBLIC primejump::graphs
                      PRIVATE Boost::headers TBB::tbb fmt::fmt)
