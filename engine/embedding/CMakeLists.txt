target_sources(primejump_engine PRIVATE check_move.cpp stepper.cpp traffic.cpp)
