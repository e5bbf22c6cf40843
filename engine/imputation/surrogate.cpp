#include "imputation/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numerics/multinomial.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/factors.hpp"
#include "parameters/mode.hpp"

namespace primejump {
namespace {

constexpr double most_listed_cells = 1 << 16;
constexpr std::size_t most_known_fits = 256;
// No filling that is possible may have no chance of being proposed.
constexpr double least_constant = 1e-30;

}  // namespace

const std::vector<std::vector<double>>& FittedComponents::factors(const Component& component) {
  if (const auto found = known_.find(component); found != known_.end()) {
    return found->second;
  }
  if (known_.size() == most_known_fits) {
    known_.clear();
  }
  const Margins& margins = score_->margins(Side::posterior);
  Design design;
  design.assign(component.generators, margins.levels);
  LogFactors tables =
      Factoring(component.generators, design)(fit_table(design, margins, {}).parameters);
  std::ranges::for_each(tables, [](std::vector<double>& table) { exponentiate_scaled(table); });
  return known_[component] = std::move(tables);
}

inline std::uint64_t Surrogate::Factor::cell_of(std::span<const Table::Level> row) const {
  std::uint64_t cell = 0;
  for (const auto& [variable, stride] : strides) {
    cell += stride * row[variable];
  }
  return cell;
}

inline double Surrogate::Factor::value(std::uint64_t cell) const {
  const double constant = std::max(constants[constants.size() > 1 ? cell : 0], least_constant);
  if (!counts.empty()) {
    return constant + counts[cell];
  }
  const auto found = has_counts ? sparse_counts.find(cell) : sparse_counts.end();
  return constant + (found == sparse_counts.end() ? 0 : found->second);
}

inline void Surrogate::Factor::add(std::uint64_t cell, double count) {
  if (has_counts) {
    (counts.empty() ? sparse_counts[cell] : counts[cell]) += count;
  }
}

Surrogate::Surrogate(const Model& from, const Model& to, Completion& completion, const Table& table,
                     FittedComponents& fits)
    : completion_(&completion), levels_(fits.score().margins(Side::prior).levels) {
  std::map<Component, std::array<int, 2>> powers;
  for (int side = 0; const Model* model : {&from, &to}) {
    const Decomposition parts = fits.score().split(*model);
    std::ranges::for_each(parts.components, [&](const auto& part) { ++powers[part].at(side); });
    std::ranges::for_each(parts.separators, [&](const auto& part) { --powers[{part}].at(side); });
    ++side;
  }
  VariableSet gappy;
  std::ranges::for_each(completion.kinds(), [&](const VariableSet& kind) { gappy |= kind; });
  for (const auto& [component, power] : powers) {
    if (!component.variables.intersects(gappy)) {
      continue;
    }
    if (component.is_saturated()) {
      add_counts(component.variables, power, table, fits.score().prior());
      continue;
    }
    for (std::size_t index = 0; const std::vector<double>& fitted : fits.factors(component)) {
      add_factor(component.generators[index++], power, true).constants = fitted;
    }
  }
  link_kinds();
}

Surrogate::Factor& Surrogate::add_factor(const VariableSet& variables, std::array<int, 2> powers,
                                         bool is_listed) {
  Factor& factor = factors_.emplace_back(Factor{.powers = powers});
  for (std::uint64_t stride = 1; const int variable : variables) {
    factor.strides.emplace_back(variable, is_listed ? stride : mix_bits(variable + 1));
    stride *= levels_[variable];
  }
  return factor;
}

void Surrogate::add_counts(const VariableSet& variables, std::array<int, 2> powers,
                           const Table& table, const PriorCounts& prior) {
  const bool is_listed = table.cell_count(variables) <= most_listed_cells;
  Factor& factor = add_factor(variables, powers, is_listed);
  factor.has_counts = true;
  // An even share is only a stand-in where a large margin's prior has a shape.
  factor.constants = is_listed && !prior.is_uniform_on(variables)
                         ? prior.margins().of(variables)
                         : std::vector{std::exp(prior.log_even_share(variables))};
  if (is_listed) {
    factor.counts = table.margin(variables);
    return;
  }
  for (std::size_t row = 0; row < table.counts().size(); ++row) {
    std::uint64_t cell = 0;
    for (const auto& [variable, stride] : factor.strides) {
      cell += stride * table.column(variable)[row];
    }
    factor.add(cell, table.counts()[row]);
  }
}

void Surrogate::fill(const VariableSet& kind, std::size_t filling,
                     std::span<Table::Level> row) const {
  for (const int variable : kind) {
    row[variable] = static_cast<Table::Level>(filling % levels_[variable]);
    filling /= levels_[variable];
  }
}

void Surrogate::link_kinds() {
  std::vector<Table::Level> row(levels_.size());
  for (const VariableSet& kind : completion_->kinds()) {
    const auto is_in_kind = [&](const auto& entry) { return kind.contains(entry.first); };
    const std::size_t fillings = filling_counts_.emplace_back(count_cells(levels_, kind));
    std::vector<Link>& links = links_.emplace_back();
    for (Factor& factor : factors_) {
      if (std::ranges::any_of(factor.strides, is_in_kind)) {
        links.push_back({.factor = &factor});
      }
    }
    for (std::size_t filling = 0; filling < fillings; ++filling) {
      fill(kind, filling, row);
      std::ranges::for_each(links,
                            [&](Link& link) { link.offsets.push_back(link.factor->cell_of(row)); });
    }
    fill(kind, 0, row);
    std::ranges::copy_if(
        completion_->incomplete().holes().impossible, std::back_inserter(patterns_.emplace_back()),
        [&](const CellPattern& pattern) { return std::ranges::any_of(pattern, is_in_kind); });
  }
}

double Surrogate::refill(const Completion::Site& site, Random& random) {
  const VariableSet& kind = completion_->kinds()[site.kind];
  const std::span<Table::Level> row = completion_->levels(site.case_number);
  std::size_t present = 0;
  for (std::size_t stride = 1; const int variable : kind) {
    present += stride * row[variable];
    stride *= levels_[variable];
  }
  // Each is relative to the present filling, which keeps long products in range.
  weights_.assign(filling_counts_[site.kind], 1);
  for (Link& link : links_[site.kind]) {
    Factor& factor = *link.factor;
    const std::uint64_t cell = factor.cell_of(row);
    link.corner = cell - link.offsets[present];
    factor.add(cell, -1);
    const double own = factor.value(cell);
    for (std::size_t filling = 0; filling < weights_.size(); ++filling) {
      if (filling != present) {
        const double other = factor.value(link.corner + link.offsets[filling]);
        const double ratio = factor.power < 0 ? own / other : other / own;
        const double power = std::abs(factor.power);
        weights_[filling] *= power == 1 ? ratio : std::pow(ratio, power);
      }
    }
  }
  for (const CellPattern& pattern : patterns_[site.kind]) {
    for (std::size_t filling = 0; filling < weights_.size(); ++filling) {
      fill(kind, filling, row);
      if (std::ranges::all_of(pattern,
                              [&](const auto& at) { return row[at.first] == at.second; })) {
        weights_[filling] = 0;
      }
    }
  }
  std::size_t chosen = present;
  draw_multinomial(1, weights_, random, [&](std::size_t index, double) { chosen = index; });
  chosen = std::isnormal(weights_[chosen]) ? chosen : present;
  fill(kind, chosen, row);
  for (Link& link : links_[site.kind]) {
    link.factor->add(link.corner + link.offsets[chosen], 1);
  }
  return chosen == present ? 0 : std::log(weights_[chosen]);
}

double Surrogate::scan(const Scan& options, Random& random) {
  for (Factor& factor : factors_) {
    factor.power = std::lerp(factor.powers[0], factor.powers[1], options.blend);
  }
  const auto sites = completion_->sites();
  const auto count =
      static_cast<std::size_t>(std::ceil(options.share * static_cast<double>(sites.size())));
  const std::size_t first = random.below(static_cast<int>(sites.size()));
  // Either direction is as likely, which makes the scan reversible.
  const bool backwards = random.below(2) == 1;
  double rise = 0;
  for (std::size_t step = 0; step < count; ++step) {
    const auto& site = sites[(first + (backwards ? count - 1 - step : step)) % sites.size()];
    if (completion_->kinds()[site.kind].intersects(options.variables)) {
      rise += refill(site, random);
    }
  }
  return rise;
}

}  // namespace primejump
