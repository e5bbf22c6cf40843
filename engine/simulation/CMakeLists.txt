target_sources(primejump_engine PRIVATE clique_tables.cpp effects.cpp random_model.cpp
               read_simulation.cpp save_simulation.cpp simulate.cpp table_shape.cpp)
