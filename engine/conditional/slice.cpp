#include "conditional/slice.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "table/patterns.hpp"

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
  number_levels();
}

void Slice::number_levels() {
  const Table& whole = division_->table();
  CellPattern unvarying;
  for (const int variable : VariableSet::first(whole.variable_count()) - kept_) {
    unvarying[variable] = whole.column(variable)[rows_.front()];
  }
  impossible_ = impossible_within(whole, unvarying);
  level_numbers_.resize(numbers_.size());
  for (const int variable : kept_) {
    int count = 0;
    for (int level = 0; level < division_->levels()[variable]; ++level) {
      const auto row = [&](int other) {
        return other == variable ? static_cast<Table::Level>(level) : Holes::missing;
      };
      level_numbers_[variable].push_back(covers(impossible_, whole.variables(), row) ? -1
                                                                                     : count++);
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
  for (const int variable : kept_) {
    const std::vector<int>& numbers = level_numbers_[variable];
    std::vector<std::string>& levels = variables.emplace_back(whole.variables()[variable]).levels;
    std::erase_if(levels,
                  [&](const std::string& level) { return numbers[&level - levels.data()] < 0; });
    for (Table::Level& level : columns.emplace_back(select(whole.column(variable)))) {
      level = static_cast<Table::Level>(numbers[level]);
    }
  }
  Holes holes;
  for (const CellPattern& pattern : impossible_) {
    CellPattern renumbered;
    for (const auto& [variable, level] : pattern) {
      renumbered[numbers_[variable]] = level_numbers_[variable][level];
    }
    if (std::ranges::all_of(renumbered, [](const auto& entry) { return entry.second >= 0; })) {
      holes.impossible.push_back(std::move(renumbered));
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
    std::erase_if(weights, [&](const double& weight) {
      return std::ranges::any_of(
          pattern_of(static_cast<int>(&weight - weights.data()), left, levels),
          [&](const auto& entry) { return level_numbers_[entry.first][entry.second] < 0; });
    });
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
