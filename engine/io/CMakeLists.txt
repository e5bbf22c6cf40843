target_sources(primejump_engine PRIVATE
               analysis.cpp config.cpp csv.cpp csv_cells.cpp data_settings.cpp describe.cpp dot.cpp
               entries.cpp field.cpp files.cpp json.cpp json_document.cpp manifest.cpp
               new_rows.cpp output_directory.cpp output_files.cpp prior_settings.cpp setting_kinds.cpp
               settings.cpp summary.cpp yaml.cpp)
target_link_libraries(primejump_engine PRIVATE nlohmann_json::nlohmann_json)
# The target has a namespace from yaml-cpp 0.8 on.
if(TARGET yaml-cpp::yaml-cpp)
  target_link_libraries(primejump_engine PRIVATE yaml-cpp::yaml-cpp)
else()
  target_link_libraries(primejump_engine PRIVATE yaml-cpp)
endif()
