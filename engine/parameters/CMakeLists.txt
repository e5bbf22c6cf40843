target_sources(primejump_engine PRIVATE
               draws.cpp factors.cpp laplace_geometry.cpp marginaliser.cpp mode.cpp pieces.cpp
               prime_piece.cpp saturated_piece.cpp settings.cpp summaries.cpp weighted_sample.cpp)
