#include "conditional/division.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>

#include "text.hpp"

namespace primejump {
namespace {

constexpr int highest_order = 6;
constexpr int usual_set_size = 3;
constexpr int largest_set_size = 8;
constexpr double cases_per_cell = 5;
constexpr double fewest_cases = 20;

const ConjugateScore& conjugate_of(const Score& score) {
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  if (conjugate == nullptr) {
    throw SettingError("search.score",
                       "conditional structures need the conjugate prior, whose slices are the "
                       "priors of the strata. Set search.score: conjugate.");
  }
  const Table& table = conjugate->table();
  check_complete(table);
  if (table.variable_count() < 3) {
    throw SettingError("data.variables",
                       fmt::format("conditional structures need three variables, one to fix and "
                                   "two to interact, and the table has {}. Use 'primejump run'.",
                                   table.variable_count()));
  }
  return *conjugate;
}

void check_numbers(const ConditionalOptions& options) {
  if (options.order < 2 || options.order > highest_order) {
    throw SettingError("conditional.order",
                       fmt::format("{} is out of range. Give a number from 2 to {}; 3 is usual.",
                                   options.order, highest_order));
  }
  if (options.size && (*options.size < 1 || *options.size > largest_set_size)) {
    throw SettingError("conditional.size",
                       fmt::format("{} is out of range. Give a number from 1 to {}, or null.",
                                   *options.size, largest_set_size));
  }
  if (options.min_cases && (!std::isfinite(*options.min_cases) || *options.min_cases < 1)) {
    throw SettingError(
        "conditional.min_cases",
        fmt::format("{} is out of range. Give 1 or more, or null.", *options.min_cases));
  }
}

double least_cases(const Table& table, const ConditionalOptions& options) {
  double log_levels = 0;
  for (const Variable& variable : table.variables()) {
    log_levels += std::log(static_cast<double>(variable.levels.size())) / table.variable_count();
  }
  const double cells = std::exp(log_levels * std::min(options.order, table.variable_count() - 1));
  return options.min_cases.value_or(
      std::round(std::max(std::min(cases_per_cell * cells, table.total() / 10), fewest_cases)));
}

VariableSet find_set(const Table& table, const std::vector<std::string>& wanted, double min_cases) {
  const std::vector<std::string> names = table.variable_names();
  const auto refuse = [](const std::string& problem) {
    throw SettingError("conditional.sets", problem);
  };
  VariableSet set;
  try {
    set = find_variables(wanted, names);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  if (set.empty()) {
    refuse("a set is empty. Name one or more variables in each, as in [[a, b], [c]].");
  }
  if (set.size() + 2 > table.variable_count()) {
    refuse(fmt::format("{} leaves fewer than two variables to interact. Name at most {}.",
                       format_term(set, names), table.variable_count() - 2));
  }
  if (table.cell_count(set) > most_strata) {
    refuse(fmt::format("{} has more than {} strata. Name fewer variables.", format_term(set, names),
                       with_commas(most_strata)));
  }
  if (const double largest = std::ranges::max(table.margin(set)); largest < min_cases) {
    refuse(
        fmt::format("the largest stratum of {} has {}, and a search needs {}. Condition on "
                    "fewer variables, or lower conditional.min_cases.",
                    format_term(set, names), counted(largest, "case"), with_commas(min_cases)));
  }
  return set;
}

std::vector<VariableSet> find_sets(const Table& table, const ConditionalOptions& options) {
  std::vector<VariableSet> sets;
  const double min_cases = least_cases(table, options);
  for (const auto& wanted : options.sets) {
    if (VariableSet set = find_set(table, wanted, min_cases);
        std::ranges::find(sets, set) == sets.end()) {
      sets.push_back(std::move(set));
    }
  }
  double largest = 0;
  for (int variable = 0; variable < table.variable_count() && largest < min_cases; ++variable) {
    largest = std::max(largest, std::ranges::max(table.margin({variable})));
  }
  if (largest < min_cases) {
    throw SettingError(
        "conditional.min_cases",
        fmt::format("a stratum needs {}, and the largest that any variable gives has {}. Lower "
                    "it, or search the table whole with 'primejump run'.",
                    counted(min_cases, "case"), with_commas(largest)));
  }
  return sets;
}

}  // namespace

void check_complete(const Table& table) {
  if (table.holes().has_gaps()) {
    throw SettingError("data.missing",
                       "conditional structures need complete cases, since a case with a missing "
                       "value may belong to several strata. Set data.missing: drop.");
  }
  if (table.holes().unobserved) {
    throw SettingError("data.unobserved",
                       "conditional structures need the size of every stratum, and some cells "
                       "were not counted. Use 'primejump run' with another search.start.");
  }
}

void check_divisible(const Score& score, const ConditionalOptions& options) {
  check_numbers(options);
  find_sets(conjugate_of(score).table(), options);
}

Division::Division(const Target& whole, const ConditionalOptions& options)
    : target(whole), score(&conjugate_of(whole.score->score())) {
  check_numbers(options);
  const int count = table().variable_count();
  smallest = check_connectivity(*whole.space).model;
  given = find_sets(table(), options);
  order = std::min({options.order, count - 1,
                    std::max(whole.space->constraints().max_order.value_or(count), 2)});
  set_size = std::min(options.size.value_or(std::clamp(count / (order + 1), 1, usual_set_size)),
                      count - order);
  min_cases = least_cases(table(), options);
}

}  // namespace primejump
