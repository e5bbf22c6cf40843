target_sources(primejump_engine PRIVATE commands.cpp labels.cpp predictions.cpp read_json.cpp
               request.cpp service.cpp tables.cpp value.cpp)
