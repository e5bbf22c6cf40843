#include "search/hidden_cases.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/table/gaps.hpp>

#include "joint/joint_model.hpp"
#include "population/unidentified_terms.hpp"

namespace primejump {
namespace {

// Beyond this many cells the joint sampler's steps cost more than imputations do.
constexpr double most_chosen_cells = 256;

double cell_count(const Table& table) {
  return table.cell_count(VariableSet::first(table.variable_count()));
}

}  // namespace

const Table* table_with_hidden_cases(const Score& score) {
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  return conjugate != nullptr && conjugate->table().holes().hides_cases() ? &conjugate->table()
                                                                          : nullptr;
}

std::optional<Sampler> latent_sampler(const Score& score, Sampler wanted) {
  if (wanted != Sampler::joint && table_with_hidden_cases(score) == nullptr) {
    return std::nullopt;
  }
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  if (conjugate == nullptr) {
    throw SettingError("search.sampler",
                       "joint samples the parameters of the conjugate score, and this score has "
                       "none. Use auto or collapsed.");
  }
  const Table& table = conjugate->table();
  const bool has_unobserved = table.holes().unobserved.has_value();
  if (wanted == Sampler::enumerate || (wanted == Sampler::collapsed && has_unobserved)) {
    throw SettingError("search.sampler",
                       fmt::format("this sampler needs each model's evidence, which {} leave "
                                   "without a closed form. Use auto.",
                                   has_unobserved ? "unobserved cells" : "missing values"));
  }
  const std::optional<std::string> obstacle = JointModel::obstacle(*conjugate);
  if (wanted != Sampler::joint && !has_unobserved) {
    // The collapsed sampler imputes case by case, and the joint one row by row.
    const double most_gappy_cases = 100 * cell_count(table);
    const bool suits = cell_count(table) <= most_chosen_cells ||
                       count_gaps(table).incomplete_cases > most_gappy_cases;
    return wanted == Sampler::automatic && !obstacle && suits ? Sampler::joint : Sampler::collapsed;
  }
  if (obstacle) {
    throw SettingError(has_unobserved ? "data.unobserved" : "search.sampler",
                       fmt::format("the joint sampler cannot hold this table: {}. {} fewer "
                                   "variables, or merge levels.",
                                   *obstacle, has_unobserved ? "Select" : "Use auto, select"));
  }
  return Sampler::joint;
}

std::vector<VariableSet> forbidden_list_terms(const Problem& problem) {
  const Table* table = table_with_hidden_cases(*problem.score);
  if (table == nullptr || !table->holes().unobserved) {
    return {};
  }
  const SizePrior& prior = problem.population.prior;
  constexpr double least_cases = 4;
  const bool is_proper = prior.shape > 0 && prior.rate > 0 && std::isfinite(prior.rate);
  const bool is_power =
      prior.rate == 0 &&
      (prior.shape == 0 || (prior.shape == -1 && count_gaps(*table).cases >= least_cases));
  if (!is_proper && !is_power) {
    throw SettingError("population.prior",
                       "this prior can leave the size without a posterior. Use inverse.");
  }
  if (problem.population.all_lists_term) {
    return {};
  }
  std::vector<VariableSet> terms = unidentified_terms(*table);
  if (std::ranges::any_of(terms, [](const VariableSet& term) { return term.size() < 2; })) {
    throw SettingError("data.unobserved",
                       "one list says nothing about how many cases it missed. Name every list.");
  }
  return terms;
}

}  // namespace primejump
