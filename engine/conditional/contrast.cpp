#include "conditional/contrast.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <boost/math/special_functions/gamma.hpp>

#include <primejump/samplers/explore.hpp>

#include "conditional/slice.hpp"

namespace primejump {
namespace {

constexpr double most_local_cells = 1024;
constexpr double significance = 0.001;
// Fits on the boundary converge slowly, and the ratios are only compared with a threshold.
constexpr int most_sweeps = 200;
constexpr double precision = 0.003;

/// The term, and as many of its neighbours as fit, those joined to more of it first.
VariableSet neighbourhood(const Table& table, const VariableSet& term, const Graph& graph) {
  VariableSet local = term;
  for (int links = term.size(); links > 0; --links) {
    for (int variable = 0; variable < graph.vertex_count(); ++variable) {
      if (graph.neighbours(variable).count_shared(term) == links &&
          table.cell_count(local.with(variable)) <= most_local_cells) {
        local.insert(variable);
      }
    }
  }
  return local;
}

}  // namespace

StratumContrast::StratumContrast(const Division& division, const VariableSet& given,
                                 const VariableSet& term, const Structure& background)
    : division_(&division) {
  Structure all = conditional_structure(background, given);
  all.push_back(term);
  const int count = division.table().variable_count();
  const Model others = toggled(Model(count, std::move(all)), term, false, Space::hierarchical);
  local_ = neighbourhood(division.table(), term, others.graph());
  Structure generators = others.generators();
  // Summing over the other variables can join the neighbours in any way.
  if (local_.size() + given.size() < count) {
    generators.push_back(local_ - term);
  }
  for (const VariableSet& generator :
       conditional_structure(generators, VariableSet::first(count) - local_)) {
    others_.push_back(margin_of(generator));
  }
  term_ = margin_of(term);
  for (const int variable : term) {
    parameters_ *= division.levels()[variable] - 1;
  }
}

StratumContrast::Margin StratumContrast::margin_of(const VariableSet& variables) const {
  return {.cell_of = margin_index(division_->levels(), local_, variables),
          .cells = static_cast<std::size_t>(division_->table().cell_count(variables))};
}

StratumContrast::Layer StratumContrast::layer_of(const Stratum& stratum) const {
  const Table& table = division_->table();
  Layer layer{.counts = std::vector<double>(term_.cell_of.size()),
              .fitted = std::vector<double>(term_.cell_of.size(), 1)};
  for (const std::size_t row : rows_within(table, stratum.levels)) {
    int cell = 0;
    for (int stride = 1; const int variable : local_) {
      cell += stride * table.column(variable)[row];
      stride *= division_->levels()[variable];
    }
    layer.counts[cell] += table.counts()[row];
  }
  for (const CellPattern& pattern : impossible_within(table, stratum.levels)) {
    if (variables_of(pattern).is_subset_of(local_)) {
      for (const int cell : matching_cells(pattern, local_, division_->levels())) {
        layer.fitted[cell] = 0;
      }
    }
  }
  return layer;
}

// A step of iterative proportional fitting, on the layers' joint margin.
void StratumContrast::match(const Margin& margin, std::span<Layer> layers) {
  std::vector<double> factors(margin.cells);
  std::vector<double> fitted(margin.cells);
  for (const Layer& layer : layers) {
    for (std::size_t cell = 0; cell < layer.counts.size(); ++cell) {
      factors[margin.cell_of[cell]] += layer.counts[cell];
      fitted[margin.cell_of[cell]] += layer.fitted[cell];
    }
  }
  std::ranges::transform(factors, fitted, factors.begin(),
                         [](double count, double fit) { return fit > 0 ? count / fit : 0; });
  for (Layer& layer : layers) {
    for (std::size_t cell = 0; cell < layer.fitted.size(); ++cell) {
      layer.fitted[cell] *= factors[margin.cell_of[cell]];
    }
  }
}

double StratumContrast::log_likelihood(std::span<const Stratum* const> strata,
                                       bool has_term) const {
  std::vector<Layer> layers(strata.size());
  std::ranges::transform(strata, layers.begin(),
                         [&](const Stratum* stratum) { return layer_of(*stratum); });
  double previous = log_zero;
  for (int sweep = 0;; ++sweep) {
    if (has_term) {
      match(term_, layers);
    }
    // Relative to the saturated model, which keeps the digits at large counts.
    double sum = 0;
    for (Layer& layer : layers) {
      std::ranges::for_each(others_, [&](const Margin& margin) { match(margin, {&layer, 1}); });
      for (std::size_t cell = 0; cell < layer.counts.size(); ++cell) {
        const double count = layer.counts[cell];
        sum += count > 0 ? count * std::log(layer.fitted[cell] / count) : 0;
      }
    }
    if (sum - previous < precision || sweep == most_sweeps) {
      return sum;
    }
    previous = sum;
  }
}

double StratumContrast::gain(const Stratum& stratum) const {
  const std::array alone{&stratum};
  return log_likelihood(alone, true) - log_likelihood(alone, false);
}

bool StratumContrast::is_significant(double gain) const {
  return gain > parameters_ / 2 && boost::math::gamma_q(parameters_ / 2, gain) < significance;
}

double StratumContrast::log_absence_ratio(std::span<const Stratum* const> holders,
                                          const Stratum& other) const {
  std::vector<const Stratum*> all(holders.begin(), holders.end());
  all.push_back(&other);
  return log_likelihood(holders, true) + log_likelihood(std::array{&other}, false) -
         log_likelihood(all, true);
}

}  // namespace primejump
