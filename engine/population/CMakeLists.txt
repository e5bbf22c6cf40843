target_sources(primejump_engine PRIVATE
               estimate.cpp plot.cpp report.cpp seen_cells.cpp settings.cpp size_draws.cpp
               size_prior.cpp size_sample.cpp
               unidentified_terms.cpp)
