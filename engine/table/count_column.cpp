#include "table/count_column.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "table/messages.hpp"
#include "table/numbering.hpp"
#include "table/profile.hpp"
#include "table/selection.hpp"
#include "table/shape.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

bool has_count_name(const SheetColumn& column) {
  const std::string name = lower_case(column.name);
  return name == "count" || name == "freq" || name == "frequency" || name == "n";
}

bool name_suggests_counts(const SheetColumn& column) {
  constexpr std::array<std::string_view, 24> names{
      "counts",   "cnt",       "freqs",      "frequencies", "cases",      "total",
      "weight",   "weights",   "wt",         "fweight",     "_freq",      "_freq_",
      "count(*)", "nn",        "n_cases",    "anzahl",      "häufigkeit", "effectif",
      "aantal",   "fréquence", "frecuencia", "frequenza",   "antal",      "number of cases"};
  return std::ranges::count(names, lower_case(column.name)) > 0;
}

// The cross-classification by a sheet's categorical columns, against which a column is judged:
// counts come once per cell, while the values of a variable vary within cells.
class Grid {
 public:
  explicit Grid(const Sheet& sheet) : sheet_(sheet) {
    for (const SheetColumn& column : sheet.columns) {
      const bool labels_rows = column.identifies_rows() && sheet.columns.size() > 2;
      if (!labels_rows && !Profile(column).looks_measured()) {
        columns_.push_back(&column);
      }
    }
  }

  /// Rows per cell of the other columns.
  [[nodiscard]] double density(const SheetColumn& column) const {
    double cells = 1;
    for (const SheetColumn* other : columns_) {
      cells *= other == &column ? 1 : static_cast<double>(other->values.size());
    }
    return static_cast<double>(sheet_.row_count()) / cells;
  }

  [[nodiscard]] bool cells_repeat(const SheetColumn& column) const {
    if (density(column) > 1) {
      return true;
    }
    SheetColumns others = columns_;
    std::erase(others, &column);
    Numbering<std::uint64_t> cells(sheet_.row_count());
    for (const std::uint64_t hash : hash_rows(sheet_, others)) {
      cells.number(hash);
    }
    return cells.keys().size() < sheet_.row_count();
  }

  [[nodiscard]] bool lists_every_cell_once() const {
    const SheetColumn none;
    return columns_.size() > 1 && density(none) == 1 && !cells_repeat(none);
  }

  [[nodiscard]] bool is_coded_like_another(const SheetColumn& column) const {
    const auto spellings = [](const SheetColumn& each) {
      std::set<std::string_view> texts;
      for (const SheetValue& value : each.values) {
        if (!value.missing) {
          texts.insert(value.text);
        }
      }
      return texts;
    };
    const auto own = spellings(column);
    return std::ranges::any_of(columns_, [&](const SheetColumn* other) {
      return other != &column && spellings(*other) == own;
    });
  }

 private:
  const Sheet& sheet_;
  SheetColumns columns_;
};

// For a column with a count's name.
bool is_plainly_variable(const Sheet& sheet, const SheetColumn& column) {
  const Profile profile(column);
  if (profile.numbers == 0 && profile.distinct > 0) {
    return true;
  }
  const auto has_column = [&](std::string_view name) {
    return std::ranges::any_of(sheet.columns,
                               [&](const auto& other) { return lower_case(other.name) == name; });
  };
  const bool in_alphabet = lower_case(column.name) == "n" && has_column("l") && has_column("m");
  const bool is_indicator = profile.has_only_zero_and_one() && profile.distinct == 2;
  const bool has_rival = std::ranges::count_if(sheet.columns, has_count_name) > 1;
  return (in_alphabet && has_column("o")) || (is_indicator && (in_alphabet || has_rival));
}

// For a column with a count's name.
bool could_be_variable(const Grid& grid, const SheetColumn& column) {
  const Profile profile(column);
  if (profile.distinct < 2 || profile.whole_numbers < profile.distinct ||
      !profile.has_small_codes()) {
    return false;
  }
  if (lower_case(column.name) == "count" && !profile.has_only_zero_and_one()) {
    return false;  // Unlike "n" and "frequency", it is hardly ever a question in a survey.
  }
  return grid.cells_repeat(column) ||
         (grid.density(column) < 1 &&
          (profile.has_only_zero_and_one() || grid.is_coded_like_another(column)));
}

// For a column with any other name.
bool could_be_counts(const Sheet& sheet, const Grid& grid, const SheetColumn& column) {
  const Profile profile(column);
  const bool is_index = &column == &sheet.columns.front() && column.identifies_rows() &&
                        (!column.named || profile.numbers_rows());
  if (!profile.is_numeric() || profile.lowest < 0 || (is_index && !name_suggests_counts(column))) {
    return false;
  }
  const bool whole = profile.is_whole_and_not_negative();
  if (whole && name_suggests_counts(column) && !profile.has_only_zero_and_one()) {
    return true;
  }
  const double density = grid.density(column);
  if (density == 1) {
    return !grid.cells_repeat(column);
  }
  if (density > 1) {  // A table in which some cells come twice.
    return density <= 2 && whole && profile.looks_measured() && !column.identifies_rows();
  }
  // A sparse table: most of its occupied cells hold one case, or else a few hold many.
  const bool at_edge = &column == &sheet.columns.front() || &column == &sheet.columns.back();
  const auto share_of_ones =
      static_cast<double>(profile.rows_of_one) / static_cast<double>(profile.rows);
  const bool tails_off = at_edge && whole && profile.lowest == 1 && profile.highest > 1 &&
                         share_of_ones >= (profile.has_small_codes() ? 0.7 : 0.2);
  return (density >= 0.25 || tails_off) && !profile.has_only_zero_and_one() &&
         !grid.is_coded_like_another(column) && !grid.cells_repeat(column);
}

[[noreturn]] void refuse_ambiguous(const Sheet& sheet, const SheetColumn& column) {
  ShortList values;
  for (const SheetValue& value : column.values) {
    values.add(in_quotes(value.text));
  }
  stop(sheet.file, sheet.layout.header_line,
       fmt::format("column {0} ({1}) may hold the number of cases in each row. If it does, set "
                   "data.count: {0}. If each row is one case, set data.count: '' or list the "
                   "column in data.variables.",
                   in_quotes(column.name), values.text()));
}

SheetColumns columns_named_as_counts(const Sheet& sheet, const ReadOptions& options, Notes& notes) {
  SheetColumns named;
  for (const SheetColumn& column : sheet.columns) {
    if (!has_count_name(column) || is_declared_variable(column, options)) {
      continue;
    }
    if (is_plainly_variable(sheet, column)) {
      notes.push_back(fmt::format("Column {} was not taken for counts; data.count can name it.",
                                  in_quotes(column.name)));
    } else {
      named.push_back(&column);
    }
  }
  return named;
}

bool has_weight_name(const SheetColumn& column) {
  constexpr std::array<std::string_view, 17> names{
      "p",     "pr",    "prob",       "probs", "probability", "probabilities",
      "prop",  "share", "proportion", "pct",   "percent",     "percentage",
      "prior", "w",     "mass",       "alpha", "value"};
  return has_count_name(column) || name_suggests_counts(column) ||
         std::ranges::count(names, lower_case(column.name)) > 0;
}

// An expert's weights go by many names, or else are the one column that has fractions.
const SheetColumn* find_weight_column(const Sheet& sheet, const ReadOptions& options) {
  const Grid grid(sheet);
  SheetColumns named;
  SheetColumns fractional;
  for (const SheetColumn& column : sheet.columns) {
    const Profile profile(column);
    const bool has_ratios = std::ranges::all_of(column.values, [](const SheetValue& value) {
      return value.text.find_first_not_of("0123456789/ ") == std::string::npos;
    });
    if (is_declared_variable(column, options) || !(profile.is_numeric() || has_ratios)) {
      continue;
    }
    if (has_weight_name(column) && !could_be_variable(grid, column)) {
      named.push_back(&column);
    } else if (profile.whole_numbers < profile.numbers) {
      fractional.push_back(&column);
    }
  }
  const auto is_coded = [](const auto* column) { return Profile(*column).has_small_codes(); };
  if (!std::ranges::all_of(named, is_coded)) {
    std::erase_if(named, is_coded);
  }
  const SheetColumns& found = named.empty() ? fractional : named;
  if (found.size() > 1) {
    stop(sheet.file, sheet.layout.header_line,
         fmt::format("both {} and {} could hold the weights. Keep one column of weights, called "
                     "weight, and a column for each variable.",
                     in_quotes(found[0]->name), in_quotes(found[1]->name)));
  }
  return found.empty() ? nullptr : found.front();
}

}  // namespace

const SheetColumn* find_count_column(const Sheet& sheet, const ReadOptions& options, Notes& notes) {
  if (options.count) {
    return options.count->empty() ? nullptr : &find_column(sheet, *options.count, "data.count");
  }
  if (const auto* weights =
          options.allows_fractions ? find_weight_column(sheet, options) : nullptr) {
    return weights;
  }
  const SheetColumns named = columns_named_as_counts(sheet, options, notes);
  if (named.size() > 1) {
    stop(sheet.file, sheet.layout.header_line,
         fmt::format("both {} and {} could hold the counts. Name one in data.count, and list the "
                     "columns to analyse in data.variables.",
                     in_quotes(named[0]->name), in_quotes(named[1]->name)));
  }
  const Grid grid(sheet);
  if (!named.empty()) {
    if (could_be_variable(grid, *named.front())) {
      refuse_ambiguous(sheet, *named.front());
    }
    return named.front();
  }
  if (!options.variables) {
    check_not_cross_tabulated(sheet);
  }
  // Counts usually come last, so the search starts there.
  for (auto column = sheet.columns.rbegin(); column != sheet.columns.rend(); ++column) {
    if (!is_declared_variable(*column, options) && could_be_counts(sheet, grid, *column)) {
      refuse_ambiguous(sheet, *column);
    }
  }
  if (grid.lists_every_cell_once()) {
    notes.emplace_back(
        "Every cell has exactly one row, so each counts as one case. Check that the file has not "
        "lost its column of counts.");
  }
  return nullptr;
}

}  // namespace primejump
