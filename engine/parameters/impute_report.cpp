#include <algorithm>
#include <iterator>
#include <string_view>

#include <fmt/format.h>

#include <primejump/parameters/impute.hpp>

#include "io/csv_cells.hpp"

namespace primejump {
namespace {

using Cells = std::vector<std::string>;

Cells split(std::string_view line) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char character : line) {
    is_quoted = is_quoted != (character == '"');
    if (character == ',' && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += character;
    }
  }
  return cells;
}

/// Writes a file's rows with their blanks replaced.
class RowWriter {
 public:
  RowWriter(const Table& table, const RowFile& file) : table_(&table), file_(&file) {
    const Cells heading = split(file.lines.front());
    const auto find = [&](const std::string& name) {
      return std::ranges::find(heading, text_cell(name)) - heading.begin();
    };
    std::ranges::transform(table.variables(), std::back_inserter(columns_), find, &Variable::name);
    if (const std::string& name = table.reading().count_column; !name.empty()) {
      count_column_ = find(name);
    }
  }

  void write(std::string& csv, std::size_t number, const Imputation& imputation) const {
    for (std::size_t row = 0, entry = 0; row + 1 < file_->lines.size(); ++row) {
      const std::size_t first = entry;
      for (; entry < imputation.rows.size() && imputation.rows[entry] == row; ++entry) {
        Cells cells = filled(row, imputation.levels[entry]);
        if (count_column_) {
          cells.at(*count_column_) = fmt::format("{:.0f}", imputation.counts[entry]);
        }
        append(csv, number, row, cells);
      }
      if (entry == first) {
        append(csv, number, row, filled(row, {}));
      }
    }
  }

 private:
  static void append(std::string& csv, std::size_t number, std::size_t row, const Cells& cells) {
    fmt::format_to(std::back_inserter(csv), "{},{},{}\n", number, row + 1, fmt::join(cells, ","));
  }

  // Each level is written one way, whatever spellings the file had for it.
  [[nodiscard]] Cells filled(std::size_t row, std::span<const Table::Level> levels) const {
    Cells cells = split(file_->lines[row + 1]);
    for (std::size_t variable = 0; variable < columns_.size(); ++variable) {
      const Table::Level level =
          levels.empty() ? file_->rows.columns[variable][row] : levels[variable];
      cells.at(columns_[variable]) =
          level == NewRows::blank ? "NA" : copied_cell(table_->variables()[variable].levels[level]);
    }
    return cells;
  }

  const Table* table_;
  const RowFile* file_;
  // By variable.
  std::vector<std::ptrdiff_t> columns_;
  std::optional<std::ptrdiff_t> count_column_;
};

}  // namespace

std::string imputations_csv(const Table& table, const RowFile& file,
                            std::span<const Imputation> imputations) {
  const RowWriter writer(table, file);
  std::string csv = fmt::format(".imp,.id,{}\n", file.lines.front());
  writer.write(csv, 0, {});
  for (std::size_t number = 0; const Imputation& imputation : imputations) {
    writer.write(csv, ++number, imputation);
  }
  return csv;
}

}  // namespace primejump
