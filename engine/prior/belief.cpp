#include "prior/belief.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <primejump/error.hpp>

namespace primejump {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t most_statements = 40;
constexpr std::size_t most_variables = 5;
constexpr double least_probability = 1e-4;

std::string put_in_words(const Statement& statement, const CellPattern& of,
                         const CellPattern& given, const Table& data) {
  std::string range = "lies anywhere";
  if (statement.lower && statement.upper) {
    range = fmt::format("lies in ({:g}, {:g})", *statement.lower, *statement.upper);
  } else if (statement.lower || statement.upper) {
    range = fmt::format("lies {} {:g}", statement.lower ? "above" : "below",
                        statement.lower ? *statement.lower : *statement.upper);
  }
  return fmt::format("the {}odds{} of {}{}{} {}", statement.is_odds_ratio ? "" : "log ",
                     of.size() == 1 ? "" : " ratio", format_cell(of, data),
                     given.empty() ? "" : " given ", format_cell(given, data), range);
}

Belief find_belief(const Statement& statement, const Table& data) {
  const CellPattern of = find_parameter(statements_key, statement.of, data);
  const CellPattern given =
      statement.given.empty() ? CellPattern() : find_cell(statements_key, statement.given, data);
  const auto on_log_scale = [&](std::optional<double> limit, double otherwise) {
    return limit && statement.is_odds_ratio ? std::log(*limit) : limit.value_or(otherwise);
  };
  Belief belief{.corners = {},
                .lower = on_log_scale(statement.lower, -infinity),
                .upper = on_log_scale(statement.upper, infinity),
                .probability = statement.probability,
                .text = put_in_words(statement, of, given, data)};
  const auto require = [&](bool holds, std::string_view remedy) {
    if (!holds) {
      throw SettingError(statements_key,
                         fmt::format("no prior can say that {} with probability {}. {}",
                                     belief.text, belief.probability, remedy));
    }
  };
  require(!std::isnan(belief.lower) && !std::isnan(belief.upper),
          "An odds ratio is positive; limits on its logarithm go in 'value'.");
  require(belief.lower < belief.upper, "Give a lower limit, and then a higher one.");
  require(std::isfinite(belief.lower) || std::isfinite(belief.upper), "Give at least one limit.");
  require(belief.probability >= least_probability && belief.probability <= 1 - least_probability,
          "Every interval and its outside have some probability: give one from 0.0001 to 0.9999.");
  require(!variables_of(of).intersects(variables_of(given)),
          "Put each variable in 'of' or in 'given', not in both.");
  require(of.size() <= most_variables, "Name at most five variables in 'of'.");
  belief.corners = corners_of(of);
  for (Corner& corner : belief.corners) {
    corner.cell.insert(given.begin(), given.end());
  }
  return belief;
}

// Why no density that is positive everywhere meets both, if they are about one quantity.
const char* contradiction(const Belief& one, const Belief& other) {
  if (!std::ranges::equal(one.corners, other.corners, {}, &Corner::cell, &Corner::cell)) {
    return nullptr;
  }
  const double excess = one.probability + other.probability - 1;
  if (one.lower == other.lower && one.upper == other.upper) {
    return one.probability == other.probability ? nullptr : "the intervals are the same";
  }
  if (one.lower >= other.lower && one.upper <= other.upper &&
      one.probability >= other.probability) {
    return "the first interval lies within the second, so it must be less probable";
  }
  const bool are_complements =
      one.upper == other.lower && std::isinf(one.lower) && std::isinf(other.upper);
  if (one.upper <= other.lower && excess > (are_complements ? 1e-12 : -1e-12)) {
    return "the intervals do not overlap, and leave no probability for other values";
  }
  return nullptr;
}

}  // namespace

bool Belief::is_two_sided() const { return std::isfinite(lower) && std::isfinite(upper); }

LogGammaSum Belief::distribution(std::span<const double> counts) const {
  std::vector<LogGammaSum::Term> terms(corners.size());
  for (std::size_t index = 0; index < terms.size(); ++index) {
    terms[index] = {.shape = counts[index], .sign = corners[index].sign};
  }
  return LogGammaSum(std::move(terms));
}

CheckedStatement Belief::check(std::span<const double> counts) const {
  const LogGammaSum sum = distribution(counts);
  const double below = sum.probability_below(lower);
  const double above = 1 - sum.probability_below(upper);
  return {.text = text,
          .wanted = probability,
          .probability = std::max(0.0, 1 - below - above),
          .below = below,
          .above = above,
          .is_lopsided = is_two_sided() && std::max(below, above) > 3 * std::min(below, above)};
}

std::vector<Belief> find_beliefs(std::span<const Statement> statements, const Table& data) {
  if (statements.size() > most_statements) {
    throw SettingError(statements_key, fmt::format("there are {}, and the limit is {}. Give fewer.",
                                                   statements.size(), most_statements));
  }
  std::vector<Belief> beliefs(statements.size());
  std::ranges::transform(statements, beliefs.begin(),
                         [&](const Statement& statement) { return find_belief(statement, data); });
  for (const Belief& one : beliefs) {
    for (const Belief& other : beliefs) {
      if (const char* const reason = contradiction(one, other)) {
        throw SettingError(
            statements_key,
            fmt::format("no prior can say both that {} with probability {}, and that {} with "
                        "probability {}: {}. Change one of them.",
                        one.text, one.probability, other.text, other.probability, reason));
      }
    }
  }
  return beliefs;
}

}  // namespace primejump
