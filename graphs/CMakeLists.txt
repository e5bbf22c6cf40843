primejump_add_layer(graphs src/variable_set.cpp)
target_link_libraries(primejump_graphs PRIVATE Boost::headers fmt::fmt PkgConfig::nauty)
