#pragma once

#include <string>
#include <vector>

#include <primejump/evidence/prior_table.hpp>
#include <primejump/prior/prior_options.hpp>
#include <primejump/prior/prior_used.hpp>
#include <primejump/table/read_table.hpp>

namespace primejump {

/// What a prior makes of a statement, on the statement's own scale.
struct CheckedStatement {
  /// Such as "the odds ratio of a=1, b=1 lies in (0.4, 0.9)".
  std::string text;
  double wanted = 0;
  /// The prior probabilities of the interval and of its two sides.
  double probability = 0;
  double below = 0;
  double above = 0;
  /// Whether it has two limits, and one tail is over three times the other.
  bool is_lopsided = false;
};

struct ResolvedPrior {
  PriorTable table{};
  /// With the alpha that the statements chose, or else the given one.
  PriorUsed used{};
  std::vector<CheckedStatement> statements{};
};

/// Turns what an expert knows into a proper prior for the data's variables. The file of a table is
/// read with the encoding and missing codes of `reading`. Throws InputError.
[[nodiscard]] ResolvedPrior resolve_prior(const PriorOptions& options, double alpha,
                                          const Table& data, const ReadOptions& reading = {});

}  // namespace primejump
