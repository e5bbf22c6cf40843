#include "evidence/conjugate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

#include "loglinear/fitter.hpp"

namespace primejump {
namespace {

constexpr double least_alpha = 1e-6;
constexpr double most_alpha = 1e9;

struct Workspace {
  Workspace(const Margins* prior, const Margins* posterior)
      : fitter(*posterior), prior_reader(*prior), posterior_reader(*posterior) {}

  Design design;
  Fitter fitter;
  SymptomReader prior_reader;
  SymptomReader posterior_reader;
};

std::vector<int> level_counts(const Table& table) {
  std::vector<int> levels;
  for (const Variable& variable : table.variables()) {
    if (variable.levels.size() < 2) {
      throw InputError(fmt::format(
          "the variable '{}' has a single level. Leave it out of the table.", variable.name));
    }
    levels.push_back(static_cast<int>(variable.levels.size()));
  }
  return levels;
}

}  // namespace

struct ConjugateScore::Workspaces : tbb::enumerable_thread_specific<Workspace> {
  using enumerable_thread_specific::enumerable_thread_specific;
};

ConjugateScore::ConjugateScore(Table table, const ConjugateOptions& options)
    : table_(std::move(table)),
      alpha_(options.alpha),
      names_(table_.variable_names()),
      prior_(uniform_margins(level_counts(table_), alpha_)),
      posterior_{.levels = prior_.levels,
                 .of =
                     [this](const VariableSet& variables) {
                       std::vector<double> cells = table_.margin(variables);
                       const double share = alpha_ / static_cast<double>(cells.size());
                       std::ranges::for_each(cells, [=](double& cell) { cell += share; });
                       return cells;
                     }},
      workspaces_(std::make_unique<Workspaces>(&prior_, &posterior_)) {
  if (std::isnan(alpha_) || alpha_ < least_alpha || alpha_ > most_alpha) {
    throw SettingError(
        "prior.alpha",
        fmt::format("{} is out of range. Give a number from {:g} to {:g}; 1 is usual.", alpha_,
                    least_alpha, most_alpha));
  }
}

ConjugateScore::~ConjugateScore() = default;

// The Dirichlet-multinomial evidence, to which empty cells contribute nothing. A cell's share of
// alpha can underflow, so it enters through its logarithm.
double ConjugateScore::saturated_log_evidence(const VariableSet& variables) const {
  double log_share = std::log(alpha_);
  for (const int variable : variables) {
    log_share -= std::log(prior_.levels[variable]);
  }
  const double share = std::exp(log_share);
  const double log_gamma_of_one_more = log_gamma(share + 1);
  double total = log_gamma(alpha_) - log_gamma(alpha_ + table_.total());
  for (const double count : table_.occupied_margin(variables)) {
    total +=
        count == 1 ? log_share : log_share + (log_gamma(share + count) - log_gamma_of_one_more);
  }
  return total;
}

bool ConjugateScore::lay_out(const Component& component, Design& design) const {
  if (prior_.cell_count(component.variables) > most_cells ||
      std::ranges::any_of(component.generators, [&](const VariableSet& generator) {
        return prior_.cell_count(generator) > most_parameters;
      })) {
    return false;
  }
  design.assign_terms(component.generators, prior_.levels);
  return design.parameter_count() <= most_parameters;
}

double ConjugateScore::log_evidence(const Component& component) const {
  if (component.is_saturated()) {
    return saturated_log_evidence(component.variables);
  }
  Workspace& workspace = workspaces_->local();
  if (!lay_out(component, workspace.design)) {
    return log_zero;
  }
  workspace.design.place_parameters();
  return workspace.fitter.fit(workspace.design).log_constant -
         log_uniform_constant(workspace.design, alpha_);
}

double ConjugateScore::cost(const Component& component) const {
  Design& design = workspaces_->local().design;
  if (component.is_saturated() || !lay_out(component, design)) {
    return 0.5 + (0.001 * static_cast<double>(table_.counts().size()) * component.variables.size());
  }
  const double size = design.parameter_count();
  constexpr double iterations = 6;
  return 2 +
         (iterations * ((0.005 * design.cell_count()) + (size * size * (0.003 + (size / 12000)))));
}

Symptoms ConjugateScore::symptoms(const Component& component, Side side) const {
  Workspace& workspace = workspaces_->local();
  workspace.design.assign_terms(component.generators, prior_.levels);
  return (side == Side::prior ? workspace.prior_reader : workspace.posterior_reader)
      .read(component, workspace.design);
}

std::string describe_size_limit() {
  return fmt::format(
      "A prime component that is not saturated can have up to {} cells and {} parameters.",
      ConjugateScore::most_cells, ConjugateScore::most_parameters);
}

std::shared_ptr<const Score> conjugate_score(const Table& table, const ConjugateOptions& options) {
  return std::make_shared<ConjugateScore>(table, options);
}

}  // namespace primejump
