target_sources(primejump_engine PRIVATE
               average.cpp baselines.cpp draw_reader.cpp draws.cpp factors.cpp fit.cpp
               fit_report.cpp fitted_cells.cpp laplace_geometry.cpp marginaliser.cpp
               maximum_likelihood.cpp mixture.cpp mode.cpp model_sample.cpp parameter_report.cpp
               pieces.cpp posterior_table.cpp predict.cpp predict_report.cpp predictive_piece.cpp
               prime_piece.cpp read_new_rows.cpp row_model.cpp saturated_piece.cpp settings.cpp
               summaries.cpp weighted_sample.cpp zeros.cpp)
# For tables with missing values or unobserved cells.
target_sources(primejump_engine PRIVATE
               hidden_draws.cpp hidden_fit.cpp impute.cpp impute_report.cpp joint_draws.cpp
               observed_fit.cpp)
