#pragma once

// Everything that a search needs.

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/evidence/evidence.hpp>
#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/average.hpp>
#include <primejump/search/search.hpp>
#include <primejump/table/read_table.hpp>
#include <primejump/version.hpp>
