target_sources(primejump_engine PRIVATE
  directions.cpp joint_model.cpp joint_state.cpp line_proposal.cpp line_sums.cpp metric.cpp
  observations.cpp)
