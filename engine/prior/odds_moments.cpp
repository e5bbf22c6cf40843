#include "prior/odds_moments.hpp"

#include <algorithm>
#include <limits>

#include "evidence/residual.hpp"
#include "loglinear/fitter.hpp"
#include "prior/cells.hpp"
#include "prior/maximum_entropy.hpp"
#include "prior/propriety.hpp"

namespace primejump {
namespace {

constexpr double most_entries = 1 << 20;

// The most that the cells of a margin can give up to the parameter's s, one slice of the `free`
// variables at a time, with all others at their baselines.
double room_in(const VariableSet& margin, const VariableSet& free, const CellPattern& parameter,
               const Margins& prior) {
  const std::vector<double> counts = prior.of(margin);
  std::vector<int> offsets;
  for (const Corner& corner : corners_of(parameter)) {
    if (corner.sign < 0) {
      offsets.push_back(cell_of(corner.cell, margin, prior.levels));
    }
  }
  double room = 0;
  for (const int slice :
       matching_cells(pattern_of(0, margin - free, prior.levels), margin, prior.levels)) {
    room +=
        counts[slice + std::ranges::min(offsets, {}, [&](int at) { return counts[slice + at]; })];
  }
  return room;
}

}  // namespace

struct OddsMoments::Shift {
  BlockDesign design;
  std::vector<double> shares;
};

// The rest of the prior table is independent of these variables, and no term of the component
// joins the rest to the whole of this one. So s + k e is proper if it is so here.
VariableSet OddsMoments::reach_of(const VariableSet& term) const {
  VariableSet reach;
  for (const VariableSet& generator : component_->generators) {
    if (term.is_subset_of(generator)) {
      reach |= generator;
    }
  }
  return reach;
}

std::optional<OddsMoments::Shift> OddsMoments::shift(const CellPattern& parameter,
                                                     int power) const {
  const VariableSet variables =
      closure_of(reach_of(variables_of(parameter)), *links_) & component_->variables;
  std::vector<VariableSet> generators = component_->generators;
  std::ranges::for_each(generators, [&](VariableSet& generator) { generator &= variables; });
  const std::vector<CellPattern> patterns = parameters_of(generators, prior_->levels);
  if (prior_->cell_count(variables) * static_cast<double>(patterns.size()) > most_entries) {
    return std::nullopt;
  }
  Shift shifted{.design = BlockDesign(variables, patterns, *data_), .shares = {}};
  shifted.shares = shifted.design.sums(prior_->of(variables));
  shifted.shares[std::ranges::find(patterns, parameter) - patterns.begin()] += power;
  const double alpha = prior_->of({}).front();
  std::ranges::for_each(shifted.shares, [=](double& share) { share /= alpha; });
  return shifted;
}

std::optional<bool> OddsMoments::is_finite(const CellPattern& parameter, int power) const {
  const VariableSet term = variables_of(parameter);
  const double needed = power * (1 + 1e-9);
  for (const VariableSet& generator : component_->generators) {
    if (term.is_subset_of(generator) && room_in(generator, {}, parameter, *prior_) <= needed) {
      return false;
    }
  }
  const VariableSet reach = reach_of(term);
  const VariableSet variables = closure_of(reach, *links_) & component_->variables;
  if (prior_->cell_count(variables) <= most_block_cells &&
      room_in(variables, variables - reach, parameter, *prior_) > needed) {
    return true;
  }
  const auto shifted = shift(parameter, power);
  return shifted ? std::optional(is_proper(shifted->design, shifted->shares)) : std::nullopt;
}

double OddsMoments::log_constant(const Margins& margins, int draws, Random& random,
                                 const std::stop_token& stop) const {
  Design design;
  design.assign(component_->generators, margins.levels);
  const auto residual =
      draws > 0 ? estimate_residual({.margins = &margins, .generators = component_->generators},
                                    draws, random, stop)
                : std::nullopt;
  return Fitter(margins).fit(design).log_constant + (residual ? residual->value : 0);
}

double OddsMoments::log_moment(const CellPattern& parameter, int power, int draws, Random& random,
                               const std::stop_token& stop) {
  const auto shifted = shift(parameter, power);
  const auto table = shifted ? maximise_entropy(shifted->design, shifted->shares) : std::nullopt;
  if (!table) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const VariableSet& moved = shifted->design.variables();
  const std::vector<int>& levels = prior_->levels;
  const auto margin_of = [&](const VariableSet& margin) {
    std::vector<double> inside(static_cast<std::size_t>(prior_->cell_count(margin & moved)));
    for (int cell = 0; const int index : margin_index(levels, moved, margin & moved)) {
      inside[index] += (*table)[cell++];
    }
    const std::vector<double> outside = prior_->of(margin - moved);
    const std::vector<int> outer = margin_index(levels, margin, margin - moved);
    std::vector<double> cells;
    cells.reserve(outer.size());
    for (const int index : margin_index(levels, margin, margin & moved)) {
      cells.push_back(inside[index] * outside[outer[cells.size()]]);
    }
    return cells;
  };
  if (!log_prior_constant_) {
    log_prior_constant_ = log_constant(*prior_, 4 * draws, random, stop);
  }
  return log_constant({.levels = levels, .of = margin_of}, draws, random, stop) -
         *log_prior_constant_;
}

}  // namespace primejump
