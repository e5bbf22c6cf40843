#include "parameters/joint_draws.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

#include <tbb/parallel_for.h>

#include "joint/metric.hpp"
#include "joint/observations.hpp"
#include "loglinear/identification.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/zeros.hpp"
#include "prior/cells.hpp"

namespace primejump {
namespace {

/// The joint table, with the chosen baselines first.
class JointCells {
 public:
  JointCells(const Table& table, const Baselines& baselines)
      : grid_(VariableSet::first(table.variable_count()), levels_of(table)) {
    std::vector<double> numbers(grid_.cell_count());
    std::iota(numbers.begin(), numbers.end(), 0);
    const Margins numbered{.levels = levels_of(table),
                           .of = [&](const VariableSet& /*all*/) { return numbers; }};
    const std::vector<double> moved = baselines.apply(numbered).of(grid_.variables());
    sources_.assign(moved.begin(), moved.end());
    if (const Holes holes = baselines.apply(table).holes(); !holes.impossible.empty()) {
      support_ = std::make_shared<const Support>(numbered.levels, holes.impossible);
      impossible_ = support_->impossible_cells(grid_.variables());
      CellValues weights(grid_.cell_count(), 1);
      std::ranges::for_each(impossible_, [&](int cell) { weights[cell] = 0; });
      metric_.emplace(grid_, std::move(weights));
    }
  }

  [[nodiscard]] const std::shared_ptr<const Support>& support() const { return support_; }

  /// Sets the values of the draws of one family.
  void fill(ParameterDraws& drawn, int family, std::span<const int> members,
            std::span<const HiddenDraw> draws) const {
    const std::vector<int>& numbers = drawn.families[family].numbers;
    const Solver solver = solver_for(drawn, family);
    tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t member) {
      const auto& [places, cells, factor] = solver;
      ParameterDraws::Draw& draw = drawn.draws[members[member]];
      std::vector<double> table = log_probabilities(*draws[draw.position].snapshot);
      if (metric_) {
        cells_to_moments(table, grid_.shape());
      } else {
        cells_to_parameters(table, grid_.shape());
      }
      std::vector<double> values(cells.size());
      std::ranges::transform(cells, values.begin(), [&](int cell) { return table[cell]; });
      if (metric_) {
        solve_cholesky(factor, values);
      }
      draw.values.resize(numbers.size());
      for (std::size_t index = 0; index < values.size(); ++index) {
        draw.values[places[index]] = values[index];
      }
      draw.simulated = draw.values;
    });
  }

 private:
  /// With impossible cells, the identified parameters are those of least squares on the others,
  /// which fit exactly.
  struct Solver {
    /// Of each identified parameter, in its family and in the table.
    std::vector<std::ptrdiff_t> places{};
    std::vector<int> cells{};
    std::vector<double> factor{};
  };

  [[nodiscard]] Solver solver_for(const ParameterDraws& drawn, int family) const {
    const std::vector<int>& numbers = drawn.families[family].numbers;
    Design design;
    design.assign(drawn.families[family].generators, *drawn.levels);
    const Identification identification(design, support_.get());
    Solver solver;
    for (int number = 0; number < design.parameter_count(); ++number) {
      if (identification.is_identified(number)) {
        const int shared = drawn.design.find(design.parameters()[number].key);
        solver.places.push_back(std::ranges::lower_bound(numbers, shared) - numbers.begin());
        solver.cells.push_back(grid_.cell_of(design, number));
      }
    }
    if (metric_ && !metric_->factor(solver.cells, 0, solver.factor)) {
      throw std::runtime_error("rounding swamps the parameters of a model with impossible cells");
    }
    return solver;
  }

  /// 0 in the impossible cells.
  [[nodiscard]] std::vector<double> log_probabilities(const Snapshot& snapshot) const {
    std::vector<double> logs(sources_.size());
    std::ranges::transform(sources_, logs.begin(), [&](int cell) { return snapshot.values[cell]; });
    if (metric_) {
      std::ranges::for_each(impossible_, [&](int cell) { logs[cell] = Observations::log_nothing; });
      std::ranges::for_each(logs, [total = log_sum_exp(logs)](double& log) { log -= total; });
      std::ranges::for_each(impossible_, [&](int cell) { logs[cell] = 0; });
    }
    return logs;
  }

  Grid grid_;
  // Where each cell is in a snapshot.
  std::vector<int> sources_;
  std::shared_ptr<const Support> support_;
  std::vector<int> impossible_;
  std::optional<Metric> metric_;
};

void number_parameters(ParameterDraws& drawn) {
  std::vector<VariableSet> generators;
  for (const ParameterDraws::Family& family : drawn.families) {
    generators.insert(generators.end(), family.generators.begin(), family.generators.end());
  }
  drawn.design.assign(maximal_sets(std::move(generators)), *drawn.levels);
  Design own;
  for (ParameterDraws::Family& family : drawn.families) {
    own.assign(family.generators, *drawn.levels);
    for (const Design::Parameter& parameter : own.parameters()) {
      family.numbers.push_back(drawn.design.find(parameter.key));
    }
    std::ranges::sort(family.numbers);
    family.means.resize(family.numbers.size());
    family.variances.resize(family.numbers.size());
  }
}

}  // namespace

ParameterDraws parameters_of_cells(std::span<const HiddenDraw> draws,
                                   std::span<const int> positions, const Table& table,
                                   const Baselines& baselines) {
  const JointCells cells(table, baselines);
  ParameterDraws drawn{.levels = std::make_shared<const std::vector<int>>(levels_of(table))};
  std::unordered_map<Model, int> families;
  std::vector<std::vector<int>> members;
  for (const int position : positions) {
    const HiddenDraw& draw = draws[position];
    const auto [entry, is_new] = families.try_emplace(draw.snapshot->model, members.size());
    if (is_new) {
      drawn.families.push_back({.generators = draw.snapshot->model.generators()});
      members.emplace_back();
    }
    members[entry->second].push_back(static_cast<int>(drawn.draws.size()));
    drawn.draws.push_back({.family = entry->second,
                           .chain = draw.chain,
                           .position = position,
                           .weight = draw.weight});
  }
  number_parameters(drawn);
  tbb::parallel_for(0, static_cast<int>(members.size()),
                    [&](int family) { cells.fill(drawn, family, members[family], draws); });
  drawn.support = cells.support();
  if (drawn.support) {
    drawn.masks = log_masks({.levels = *drawn.levels, .of = {}, .support = drawn.support},
                            drawn.design.variables());
    for (ParameterDraws::Family& family : drawn.families) {
      family.model = Model(table.variable_count(), family.generators);
      std::ranges::transform(drawn.masks, std::back_inserter(family.generators),
                             &Factor::variables);
    }
  }
  return drawn;
}

}  // namespace primejump
