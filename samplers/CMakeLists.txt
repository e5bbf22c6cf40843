primejump_add_layer(samplers
  src/annealing.cpp
  src/cached_score.cpp
  src/chain.cpp
  src/climb.cpp
  src/connectivity.cpp
  src/diagnostics.cpp
  src/ensemble.cpp
  src/enumeration.cpp
  src/explore.cpp
  src/focus.cpp
  src/graph_walker.cpp
  src/hidden_terms.cpp
  src/hierarchical_walker.cpp
  src/kernel.cpp
  src/ladder.cpp
  src/model_prior.cpp
  src/model_space.cpp
  src/move_tuner.cpp
  src/proposals.cpp
  src/random.cpp
  src/route.cpp
  src/run_chains.cpp
  src/score.cpp
  src/trace.cpp
  src/walker.cpp)
target_link_libraries(primejump_samplers PUBLIC primejump::graphs
                      PRIVATE Boost::headers Eigen3::Eigen TBB::tbb fmt::fmt)
