target_sources(primejump_engine PRIVATE
               automatic_start.cpp choose_sets.cpp conditional.cpp contrast.cpp describe.cpp
               division.cpp dot.cpp guidance.cpp json.cpp local_interactions.cpp repair.cpp
               settings.cpp slice.cpp strata.cpp wording.cpp)
