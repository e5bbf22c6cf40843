find_package(Threads REQUIRED)
primejump_add_test(graphs
  SOURCES conditional_test.cpp graph_test.cpp model_test.cpp notation_test.cpp oracles.cpp
          variable_set_test.cpp
  LIBRARIES primejump::graphs Boost::headers Threads::Threads)
