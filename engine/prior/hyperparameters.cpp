#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/model.hpp>
#include <primejump/graphs/notation.hpp>

#include "prior/cells.hpp"
#include "prior/maximum_entropy.hpp"
#include "prior/propriety.hpp"
#include "prior/sources.hpp"

namespace primejump {
namespace {

constexpr const char* key = "prior.hyperparameters";
constexpr int most_features = 1024;

struct Given {
  const Table& data;
  double alpha = 0;
  std::vector<CellPattern> patterns{};
  /// s over alpha.
  std::vector<double> shares{};

  [[nodiscard]] bool is_proper_on(const VariableSet& variables) const {
    const BlockDesign design(variables, patterns, data);
    return is_proper(design, design.select(shares));
  }

  // By inclusion and exclusion, if every s that it takes was given.
  [[nodiscard]] std::optional<double> implied_share(CellPattern cell,
                                                    std::span<const int> levels) const {
    if (const auto found = std::ranges::find(patterns, cell); found != patterns.end()) {
      return shares[found - patterns.begin()];
    }
    const auto baseline = std::ranges::find(cell, 0, &CellPattern::value_type::second);
    if (baseline == cell.end()) {
      return cell.empty() ? std::optional(1.0) : std::nullopt;
    }
    const int variable = baseline->first;
    cell.erase(baseline);
    std::optional<double> share = implied_share(cell, levels);
    for (int level = 1; share && level < levels[variable]; ++level) {
      cell[variable] = level;
      const auto part = implied_share(cell, levels);
      share = part ? std::optional(*share - *part) : std::nullopt;
    }
    return share;
  }
};

[[noreturn]] void refuse_margin(const Given& given, const VariableSet& margin) {
  const std::vector<int> levels = levels_of(given.data);
  const BlockDesign design(margin, {}, given.data);
  std::string cause = "no table with positive cells has these values of s";
  for (int cell = 0; cell < design.cell_count(); ++cell) {
    const CellPattern pattern = pattern_of(cell, margin, levels);
    const auto share = given.implied_share(pattern, levels);
    if (share && design.is_possible(cell) == (*share < 1e-9)) {
      cause = fmt::format("its cell ({}) would hold {:.6g}, and must hold {}",
                          format_cell(pattern, given.data),
                          std::abs(*share) < 1e-12 ? 0 : *share * given.alpha,
                          design.is_possible(cell) ? "more than 0" : "0 as a structural zero");
      break;
    }
  }
  throw SettingError(
      key, fmt::format("the prior is improper in the margin {}: with prior.alpha {} "
                       "{}. Change s there, or alpha.",
                       format_term(margin, given.data.variable_names()), given.alpha, cause));
}

// Names a smallest set of variables on which the prior is already improper.
[[noreturn]] void refuse(const Given& given, const VariableSet& block) {
  std::set<std::pair<int, VariableSet>> margins;
  for (const CellPattern& pattern : given.patterns) {
    margins.emplace(pattern.size(), variables_of(pattern));
  }
  for (const auto& [size, margin] : margins) {
    if (margin.is_subset_of(block) && !given.is_proper_on(margin)) {
      refuse_margin(given, margin);
    }
  }
  VariableSet culprits = block;
  for (const int variable : block) {
    if (!given.is_proper_on(culprits.without(variable))) {
      culprits.erase(variable);
    }
  }
  throw SettingError(
      key, fmt::format("the prior is improper: each margin could be positive, but no positive "
                       "table of {} with total {} has them all. Weaken the associations among "
                       "these variables.",
                       format_term(culprits, given.data.variable_names()), given.alpha));
}

}  // namespace

PriorPart from_hyperparameters(std::span<const Hyperparameter> hyperparameters, double alpha,
                               const Table& data) {
  Given given{.data = data, .alpha = alpha};
  PriorPart part;
  std::set<CellPattern> seen;
  for (const Hyperparameter& hyperparameter : hyperparameters) {
    const CellPattern& pattern =
        given.patterns.emplace_back(find_cell(key, hyperparameter.of, data));
    if (!seen.insert(pattern).second) {
      throw SettingError(
          key, fmt::format("({}) is given twice. Keep one of them.", format_cell(pattern, data)));
    }
    given.shares.push_back(hyperparameter.s / alpha);
    part.terms.push_back(variables_of(pattern));
  }
  for (const BlockDesign& design : group_patterns(key, given.patterns, data)) {
    if (design.feature_count() > most_features) {
      throw SettingError(key, fmt::format("{} values are tied together, and the limit is {}. Give "
                                          "the prior as a table, in prior.table.",
                                          design.feature_count(), most_features));
    }
    const std::vector<double> shares = design.select(given.shares);
    if (!is_proper(design, shares)) {
      refuse(given, design.variables());
    }
    auto table = maximise_entropy(design, shares);
    if (!table) {
      throw SettingError(key,
                         "these values are too close to an improper prior to compute with. Weaken "
                         "the associations a little.");
    }
    part.blocks.push_back(design.block(std::move(*table)));
  }
  return part;
}

}  // namespace primejump
