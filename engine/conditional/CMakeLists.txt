target_sources(primejump_engine PRIVATE settings.cpp)
