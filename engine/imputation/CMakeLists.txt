target_sources(primejump_engine PRIVATE
  completion.cpp familiar_models.cpp imputing_follower.cpp model_pool.cpp
  reference_completion.cpp surrogate.cpp)
