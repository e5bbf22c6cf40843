#include "joint/joint_model.hpp"

#include <algorithm>

#include "joint/joint_state.hpp"

namespace primejump {

JointModel::JointModel(const ConjugateScore& score, SizePrior size_prior)
    : score_(&score),
      grid_(VariableSet::first(score.table().variable_count()), score.margins(Side::prior).levels),
      observations_(grid_, score.table(), score.margins(Side::prior).of(grid_.variables()),
                    size_prior),
      metric_(grid_, observations_.typical_counts()) {}

bool JointModel::fits(const ConjugateScore& score) {
  constexpr double completions_per_cell = 32;
  const Table& table = score.table();
  return table.cell_count(VariableSet::first(table.variable_count())) <= score.max_cells() &&
         Observations::count_completions(table) <= completions_per_cell * score.max_cells();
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
