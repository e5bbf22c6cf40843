target_sources(primejump_engine PRIVATE
  bayesian_ipf.cpp cover_fit.cpp design.cpp fitter.cpp grid.cpp identification.cpp
  margins.cpp moments.cpp newton.cpp
  product_table.cpp saturated.cpp screen.cpp support.cpp table_moments.cpp tree_moments.cpp)
