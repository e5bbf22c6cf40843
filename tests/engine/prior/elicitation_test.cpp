#include <cmath>
#include <random>

#include "engine/prior/support.hpp"

namespace primejump {
namespace {

Statement says(const std::string& of, std::optional<double> lower, std::optional<double> upper,
               double probability) {
  return {.of = ones(of), .lower = lower, .upper = upper, .probability = probability};
}

// The sign of a cell's margin in a statement, and that margin's number; or no sign.
std::pair<int, unsigned> place_in(const Statement& statement, const PriorTable::Block& block,
                                  int cell, const Table& data) {
  int sign = 1;
  unsigned corner = 0;
  for (const int index : block.variables) {
    const Variable& variable = data.variables()[index];
    const std::string& level = variable.levels[cell % variable.levels.size()];
    cell /= static_cast<int>(variable.levels.size());
    if (statement.of.contains(variable.name)) {
      const int other = level == variable.levels[0] ? -1 : 0;
      sign *= level == statement.of.at(variable.name) ? 1 : other;
      corner = (2 * corner) + (other == 0 ? 1 : 0);
    } else if (statement.given.contains(variable.name)) {
      sign *= level == statement.given.at(variable.name) ? 1 : 0;
    }
  }
  return {sign, corner};
}

// Draws whole Dirichlet tables, and counts how often the statement holds.
double simulate(const Statement& statement, const ResolvedPrior& prior, const Table& data) {
  const int first = statement.of.begin()->first[0] - 'a';
  const auto& block = *std::ranges::find_if(
      prior.table.blocks, [=](const auto& one) { return one.variables.contains(first); });
  std::vector<std::pair<int, unsigned>> places(block.weights.size());
  for (int cell = 0; cell < std::ssize(places); ++cell) {
    places[cell] = place_in(statement, block, cell, data);
  }
  std::mt19937_64 random(5);
  constexpr int draws = 20'000;
  double hits = 0;
  for (int draw = 0; draw < draws; ++draw) {
    std::map<std::pair<int, unsigned>, double> sums;
    for (std::size_t cell = 0; cell < places.size(); ++cell) {
      sums[places[cell]] += std::gamma_distribution(prior.used.alpha * block.weights[cell])(random);
    }
    double ratio = 1;
    for (const auto& [place, sum] : sums) {
      ratio *= std::pow(sum, place.first);
    }
    hits += ratio > statement.lower.value_or(0) && ratio < statement.upper.value_or(1e300) ? 1 : 0;
  }
  return hits / draws;
}

ResolvedPrior expect_met(const PriorOptions& options, const Table& data, double alpha = 1) {
  ResolvedPrior prior = resolve_prior(options, alpha, data);
  for (std::size_t index = 0; const Statement& statement : options.statements) {
    const double wanted = statement.probability;
    EXPECT_NEAR(prior.statements[index++].probability, wanted, 1e-5);
    EXPECT_NEAR(simulate(statement, prior, data), wanted,
                4 * std::sqrt(wanted * (1 - wanted) / 20'000));
  }
  return prior;
}

TEST(Elicitation, OneStatementGetsEqualTailsAndEvenMargins) {
  const Table data = shaped({2, 2, 2});
  const ResolvedPrior prior = expect_met({.statements = {says("bc", 0.4, 0.9, 0.9)}}, data);
  EXPECT_NEAR(prior.statements[0].below, 0.05, 1e-5);
  const auto& weights = prior.table.blocks.at(0).weights;
  EXPECT_NEAR(weights[1] + weights[3], 0.5, 1e-4);
}

TEST(Elicitation, ThePapersIntervalCanOnlyBeOnTheLogScale) {
  const Table data = shaped({2, 2, 2});
  PriorOptions options{.statements = {says("bc", -0.9, -0.1, 0.95)}};
  expect_parts(refusal(options, 1, data), {"b=1, c=1", "positive", "'value'"});
  options.statements[0].is_odds_ratio = false;
  const Marginal value =
      *parameter_in(described(options, 1, data, "[b,c]"), {{1, 1}, {2, 1}}).value;
  EXPECT_NEAR(std::exp(value.lower), 0.4065696597, 1e-6);
  EXPECT_NEAR(std::exp(value.upper), 0.9048374180, 1e-6);
}

TEST(Elicitation, MeetsStatementsOfEveryKindAtOnce) {
  Statement within = says("ab", 1, 6, 0.8);
  within.given = {{"c", "2"}};
  static_cast<void>(
      expect_met({.statements = {says("ab", 1.5, 4, 0.9), within, says("bc", 1, std::nullopt, 0.95),
                                 says("d", 0.1, 0.5, 0.99), says("abc", 0.2, 5, 0.9)}},
                 shaped({2, 2, 3, 2})));
}

TEST(Elicitation, AVagueStatementAddsLittleWeight) {
  const Table data = shaped({2, 2, 2});
  PriorOptions options{.statements = {says("ab", 1.1, 3, 0.9)}};
  const double alone = resolve_prior(options, 1, data).used.alpha;
  options.statements.push_back(says("bc", 0.02, 0.5, 0.9));
  EXPECT_LT(expect_met(options, data).used.alpha, 1.1 * alone);
}

TEST(Elicitation, MeetsTwoIntervalsForOneOddsRatio) {
  static_cast<void>(expect_met({.statements = {says("ab", 1, 2, 0.4), says("ab", 0.5, 8, 0.95)}},
                               shaped({2, 2})));
}

TEST(Elicitation, MeetsRandomStatements) {
  std::mt19937 random(11);
  const auto uniform = [&](double low, double high) {
    return low + ((high - low) * static_cast<double>(random()) * 0x1p-32);
  };
  for (int trial = 0; trial < 4; ++trial) {
    PriorOptions options;
    for (const char* pair : {"ab", trial % 2 == 0 ? "bc" : "cd"}) {
      const double lower = std::exp(uniform(-2, 1));
      options.statements.push_back(
          says(pair, lower, lower * std::exp(uniform(0.5, 3)), uniform(0.5, 0.99)));
    }
    static_cast<void>(expect_met(options, shaped({2, 2 + trial, 2, 2})));
  }
}

TEST(Elicitation, KeepsAGivenAlphaOrSaysWhatItTakes) {
  const Table data = shaped({2, 2});
  const PriorOptions options{.statements = {says("ab", 0.4, 0.9, 0.9)}, .fixes_alpha = true};
  EXPECT_EQ(expect_met(options, data, 500).used.alpha, 500);
  expect_parts(refusal(options, 10, data), {"weight 10", "Leave prior.alpha out"});
}

TEST(Elicitation, SaysWhyNoPriorWillDo) {
  const auto reason = [](std::vector<Statement> statements) {
    return refusal({.statements = std::move(statements)}, 1, shaped({2, 2}));
  };
  expect_parts(reason({says("ab", 1, 2, 0.9), says("ab", 0.5, 3, 0.8)}), {"lies within"});
  expect_parts(reason({says("ab", 1, 2, 0.6), says("ab", 2, 3, 0.4)}), {"do not overlap"});
  expect_parts(reason({says("ab", 1, 2, 1)}), {"0.9999"});
  expect_parts(reason({says("ab", 2, 1, 0.5)}), {"(2, 1)", "lower limit"});
  expect_parts(reason({says("ab", 1, 1.00001, 0.9)}), {"weigh more"});
  // A log-concave density has one mode.
  expect_parts(reason({says("ab", 0.1, 0.2, 0.45), says("ab", 5, 10, 0.45)}),
               {"no conjugate prior", "At best"});
}

}  // namespace
}  // namespace primejump
