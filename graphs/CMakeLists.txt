primejump_add_layer(graphs
  src/canonical.cpp
  src/chordal.cpp
  src/conditional.cpp
  src/cover.cpp
  src/decomposition.cpp
  src/editable_graph.cpp
  src/error.cpp
  src/generating_class.cpp
  src/graph.cpp
  src/holes.cpp
  src/model.cpp
  src/notation.cpp
  src/notation_scanner.cpp
  src/ties.cpp
  src/triangulation.cpp
  src/variable_set.cpp)
target_link_libraries(primejump_graphs PRIVATE Boost::headers fmt::fmt nauty::nauty)
