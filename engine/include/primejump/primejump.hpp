#pragma once

// What most users of the library need.

#include <primejump/conditional/conditional.hpp>
#include <primejump/embedding/check_move.hpp>
#include <primejump/embedding/stepper.hpp>
#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/graphs/chordal.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/io/analysis.hpp>
#include <primejump/io/report.hpp>
#include <primejump/parameters/average.hpp>
#include <primejump/parameters/fit.hpp>
#include <primejump/parameters/impute.hpp>
#include <primejump/parameters/predict.hpp>
#include <primejump/samplers/custom_score.hpp>
#include <primejump/samplers/diagnostics.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/search/search.hpp>
#include <primejump/table/make_table.hpp>
#include <primejump/table/read_table.hpp>
#include <primejump/version.hpp>
