#include "joint/joint_model.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/core.h>

#include "joint/joint_state.hpp"

namespace primejump {

JointModel::JointModel(const ConjugateScore& score, SizePrior size_prior)
    : score_(&score),
      grid_(VariableSet::first(score.table().variable_count()), score.margins(Side::prior).levels),
      observations_(grid_, score.table(), score.margins(Side::prior).of(grid_.variables()),
                    size_prior),
      metric_(grid_, observations_.typical_counts()) {}

std::optional<std::string> JointModel::obstacle(const ConjugateScore& score) {
  const Table& table = score.table();
  const double cells = table.cell_count(VariableSet::first(table.variable_count()));
  if (cells > score.max_cells()) {
    return fmt::format("it has {:.6g} cells, and search.max_cells is {}", cells, score.max_cells());
  }
  constexpr double completions_per_cell = 32;
  if (const double completions = Observations::count_completions(table);
      completions > completions_per_cell * score.max_cells()) {
    return fmt::format("its gaps can be filled in {:.6g} ways, over {} times search.max_cells",
                       completions, completions_per_cell);
  }
  std::vector<int> effects = score.margins(Side::prior).levels;
  std::ranges::for_each(effects, [](int& count) { --count; });
  effects.push_back(0);
  std::ranges::sort(effects, std::greater());
  if (const double pair = 1.0 * effects[0] * effects[1];
      pair + std::reduce(effects.begin(), effects.end(), 1.0) > Directions::most_parameters ||
      pair * cells > Directions::most_jump_values) {
    return fmt::format("one of its pairs has {} parameters, which are too many to add at once",
                       pair);
  }
  return std::nullopt;
}

std::string JointModel::describe_size_limit() {
  return fmt::format(
      "In the joint sampler a model can have up to {} parameters, and those that one jump adds, "
      "times the cells, can come to {}.",
      Directions::most_parameters, Directions::most_jump_values);
}

std::unique_ptr<Latent> JointModel::make_latent(std::size_t bytes) const {
  return std::make_unique<JointState>(
      *this, std::make_shared<Directions>(metric_, score_->margins(Side::prior), bytes));
}

LatentModel::Traits JointModel::traits() const {
  const double step_cost = 0.3 + (grid_.cell_count() / 100.0);
  const double imputation_cost = static_cast<double>(observations_.completion_count()) / 40;
  // With fewer cases than this the chain would only explore the prior, which is slow.
  constexpr double least_cases = 40;
  return {
      .step_cost = step_cost,
      .steps_per_rung = static_cast<int>(std::clamp(4 * imputation_cost / step_cost, 12.0, 1e3)),
      .hottest = std::max(observations_.case_count() / least_cases, 2.0)};
}

}  // namespace primejump
