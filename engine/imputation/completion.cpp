#include "imputation/completion.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/table/gaps.hpp>

#include "numerics/multinomial.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

constexpr double most_site_cells = 1 << 14;

// Filled one at a time, tied gaps might never get from one possible cell to another.
std::vector<VariableSet> group_gaps(const VariableSet& gaps, const Table& table) {
  std::vector<VariableSet> groups;
  for (const int variable : gaps) {
    groups.push_back({variable});
  }
  for (const CellPattern& pattern : table.holes().impossible) {
    VariableSet tied;
    std::erase_if(groups, [&](const VariableSet& group) {
      const bool is_tied = std::ranges::any_of(
          pattern, [&](const auto& setting) { return group.contains(setting.first); });
      tied |= is_tied ? group : VariableSet();
      return is_tied;
    });
    if (table.cell_count(tied) > most_site_cells) {
      throw SettingError(
          "data.missing",
          fmt::format("a case lacks all of {}, which data.structural_zeros ties together, and they "
                      "have more than {} cells. Set it to drop, or select fewer variables.",
                      format_term(tied, table.variable_names()), most_site_cells));
    }
    if (!tied.empty()) {
      groups.push_back(std::move(tied));
    }
  }
  return groups;
}

}  // namespace

Completion::Completion(const Table& table, Random& random) {
  const Holes& holes = table.holes();
  const double cases = std::reduce(holes.gappy_counts.begin(), holes.gappy_counts.end());
  if (cases * table.variable_count() > most_values) {
    throw SettingError(
        "data.missing",
        fmt::format("{:.0f} cases have gaps, and with this many variables the limit is {:.0f}. "
                    "Select few enough variables for search.sampler: joint, or set it to drop.",
                    cases, most_values / table.variable_count()));
  }
  Layout layout{.table = &table};
  std::map<VariableSet, int> kind_numbers;
  int case_number = 0;
  for (std::size_t row = 0; row < holes.gappy_counts.size(); ++row) {
    VariableSet gaps;
    for (int variable = 0; variable < table.variable_count(); ++variable) {
      if (holes.gappy_columns[variable][row] == Holes::missing) {
        gaps.insert(variable);
      }
    }
    const std::vector<VariableSet> groups = group_gaps(gaps, table);
    for (auto copies = static_cast<int>(holes.gappy_counts[row]); copies > 0; --copies) {
      std::ranges::for_each(gaps, [&](int gap) { layout.gaps.push_back(levels_.size() + gap); });
      std::ranges::transform(holes.gappy_columns, std::back_inserter(levels_),
                             [&](const auto& column) { return column[row]; });
      for (const VariableSet& group : groups) {
        const auto [entry, is_new] = kind_numbers.try_emplace(group, layout.kinds.size());
        if (is_new) {
          layout.kinds.push_back(group);
        }
        layout.sites.push_back({.case_number = case_number, .kind = entry->second});
      }
      ++case_number;
    }
  }
  layout_ = std::make_shared<const Layout>(std::move(layout));
  fill_at_random(random);
}

void Completion::fill_at_random(Random& random) {
  const Table& table = incomplete();
  const Gaps counted = count_gaps(table);
  std::vector<double> weights;
  for (const std::size_t gap : layout_->gaps) {
    const auto row = levels(static_cast<int>(gap / width()));
    weights = counted.seen[gap % width()];
    for (Table::Level level = 0; double& weight : weights) {
      levels_[gap] = level++;
      const bool is_dead_end =
          !table.holes().impossible.empty() && covers(table.holes().impossible, table.variables(),
                                                      [&](int other) { return row[other]; });
      weight = is_dead_end ? 0 : weight + 0.5;
    }
    draw_multinomial(1, weights, random, [&](std::size_t level, double /*count*/) {
      levels_[gap] = static_cast<Table::Level>(level);
    });
  }
}

std::vector<double> Completion::values() const {
  std::vector<double> filled(layout_->gaps.size());
  std::ranges::transform(layout_->gaps, filled.begin(),
                         [&](std::size_t gap) { return levels_[gap]; });
  return filled;
}

void Completion::assign(std::span<const double> values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    levels_[layout_->gaps[index]] = static_cast<Table::Level>(values[index]);
  }
}

Table Completion::table() const {
  const Table& seen = incomplete();
  const std::size_t cases = levels_.size() / width();
  std::vector<double> counts(seen.counts().begin(), seen.counts().end());
  const std::size_t first = counts.size();
  counts.resize(first + cases, 1);
  std::vector<std::vector<Table::Level>> columns(width());
  for (int variable = 0; auto& column : columns) {
    column.resize(counts.size());
    std::ranges::copy(seen.column(variable), column.begin());
    for (std::size_t index = 0; index < cases; ++index) {
      column[first + index] = levels_[(index * width()) + variable];
    }
    ++variable;
  }
  return {seen.variables(), std::move(columns), std::move(counts), Reading(),
          Holes{.impossible = seen.holes().impossible}};
}

}  // namespace primejump
