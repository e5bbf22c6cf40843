#include "conditional/slice.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace primejump {
namespace {

// The least that a score accepts.
constexpr double least_alpha = 1e-6;
constexpr std::size_t cache_bytes = std::size_t{1} << 24U;

}  // namespace

std::vector<std::size_t> rows_within(const Table& table, const CellPattern& fixed) {
  std::vector<std::size_t> rows(table.counts().size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const auto& entry : fixed) {
    std::erase_if(rows, [&, column = table.column(entry.first)](std::size_t row) {
      return std::cmp_not_equal(column[row], entry.second);
    });
  }
  return rows;
}

std::vector<Stratum> list_strata(const Division& division, const VariableSet& set) {
  std::vector<Stratum> strata;
  for (int position = 0; const double cases : division.table().margin(set)) {
    if (cases > 0) {
      strata.push_back({.levels = pattern_of(position, set, division.levels()), .cases = cases});
    }
    ++position;
  }
  std::ranges::sort(strata, {}, &Stratum::levels);
  return strata;
}

std::vector<CellPattern> impossible_within(const Table& table, const CellPattern& fixed) {
  std::vector<CellPattern> patterns;
  for (CellPattern pattern : table.holes().impossible) {
    std::erase_if(pattern, [&](const auto& entry) {
      return fixed.contains(entry.first) && fixed.at(entry.first) == entry.second;
    });
    if (!variables_of(pattern).intersects(variables_of(fixed))) {
      patterns.push_back(std::move(pattern));
    }
  }
  return patterns;
}

Slice::Slice(const Division& division, CellPattern fixed)
    : division_(&division),
      fixed_(std::move(fixed)),
      rows_(rows_within(division.table(), fixed_)),
      numbers_(division.levels().size(), -1) {
  const Table& whole = division.table();
  for (int variable = 0; variable < whole.variable_count(); ++variable) {
    const auto column = whole.column(variable);
    if (std::ranges::any_of(rows_,
                            [&](std::size_t row) { return column[row] != column[rows_[0]]; })) {
      numbers_[variable] = kept_.size();
      kept_.insert(variable);
    }
  }
}

VariableSet Slice::constant() const {
  return VariableSet::first(division_->table().variable_count()) - kept_ - variables_of(fixed_);
}

VariableSet Slice::narrow(const VariableSet& variables) const {
  VariableSet result;
  for (const int variable : variables& kept_) {
    result.insert(numbers_[variable]);
  }
  return result;
}

Structure Slice::widen(const Structure& terms) const {
  const std::vector<int> variables(kept_.begin(), VariableSet::end());
  Structure result(terms.size());
  for (std::size_t index = 0; index < terms.size(); ++index) {
    for (const int number : terms[index]) {
      result[index].insert(variables[number]);
    }
  }
  return result;
}

Model Slice::restrict(const Model& whole) const {
  Structure generators = whole.generators();
  std::ranges::for_each(generators, [&](VariableSet& generator) { generator = narrow(generator); });
  return Model(kept_.size(), std::move(generators));
}

ModelSpace Slice::space() const {
  const ModelSpace& whole = *division_->target.space;
  const auto within = [&](const std::vector<VariableSet>& terms) {
    std::vector<VariableSet> narrowed;
    for (const VariableSet& term : terms) {
      if (term.is_subset_of(kept_)) {
        narrowed.push_back(narrow(term));
      }
    }
    return narrowed;
  };
  return {whole.kind(),
          kept_.size(),
          {.required = within(whole.constraints().required),
           .forbidden = within(whole.constraints().forbidden),
           .max_order = whole.constraints().max_order}};
}

Table Slice::table() const {
  const Table& whole = division_->table();
  const auto select = [&](auto values) {
    std::vector<typename decltype(values)::value_type> selected(rows_.size());
    std::ranges::transform(rows_, selected.begin(), [&](std::size_t row) { return values[row]; });
    return selected;
  };
  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  CellPattern unvarying;
  for (int variable = 0; variable < whole.variable_count(); ++variable) {
    if (kept_.contains(variable)) {
      variables.push_back(whole.variables()[variable]);
      columns.push_back(select(whole.column(variable)));
    } else {
      unvarying[variable] = whole.column(variable)[rows_.front()];
    }
  }
  Holes holes;
  for (const CellPattern& pattern : impossible_within(whole, unvarying)) {
    CellPattern& renumbered = holes.impossible.emplace_back();
    for (const auto& [variable, level] : pattern) {
      renumbered[numbers_[variable]] = level;
    }
  }
  return {std::move(variables), std::move(columns), select(whole.counts()), {}, std::move(holes)};
}

// Blocks are independent, so each is sliced alone. Constant variables are summed out.
PriorTable Slice::prior_table() const {
  PriorTable sliced;
  const std::vector<int>& levels = division_->levels();
  for (const PriorTable::Block& block : division_->score->options().prior_table.blocks) {
    const VariableSet left = block.variables & kept_;
    if (left.empty()) {
      continue;
    }
    CellPattern fixed = fixed_;
    std::erase_if(fixed, [&](const auto& entry) { return !block.variables.contains(entry.first); });
    const std::vector<int> index = margin_index(levels, block.variables, left);
    std::vector<double> weights(static_cast<std::size_t>(division_->table().cell_count(left)));
    for (const int cell : matching_cells(fixed, block.variables, levels)) {
      weights[index[cell]] += block.weights[cell];
    }
    sliced.blocks.push_back({.variables = narrow(left), .weights = std::move(weights)});
  }
  return sliced;
}

std::shared_ptr<const Score> Slice::score() const {
  const ConjugateScore& whole = *division_->score;
  const VariableSet given = variables_of(fixed_);
  const double alpha =
      whole.margins(Side::prior).of(given)[cell_of(fixed_, given, division_->levels())];
  return conjugate_score(table(), {.alpha = std::max(alpha, least_alpha),
                                   .prior_table = prior_table(),
                                   .max_cells = whole.max_cells(),
                                   .cache_bytes = cache_bytes});
}

}  // namespace primejump
