target_sources(primejump_engine PRIVATE
  completion.cpp imputing_follower.cpp reference_completion.cpp surrogate.cpp)
