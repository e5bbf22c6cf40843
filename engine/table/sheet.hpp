#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/layout.hpp"
#include "table/text_file.hpp"

namespace primejump {

/// One of the distinct fields of a column.
struct SheetValue {
  std::string text;
  std::optional<double> number;
  std::uint32_t first_line = 0;
  std::uint32_t rows = 0;
  bool quoted = false;
  bool missing = false;
};

struct SheetColumn {
  /// "column 3" for a third column that has no name.
  std::string name;
  bool named = true;
  /// In order of first appearance.
  std::vector<SheetValue> values;
  /// For each row, an index into `values`.
  std::vector<std::uint32_t> codes;
  /// Those that a factor in memory brings with it.
  std::vector<std::string> levels;

  [[nodiscard]] const SheetValue& at(std::size_t row) const { return values[codes[row]]; }
  /// Whether no two rows have the same value.
  [[nodiscard]] bool identifies_rows() const { return values.size() == codes.size(); }
};

/// The header and rows of a file, before any column has a meaning.
struct Sheet {
  std::string file;
  bool is_file = true;
  Layout layout;
  std::vector<SheetColumn> columns;
  /// The line on which each row starts.
  std::vector<std::uint32_t> lines;

  [[nodiscard]] std::size_t row_count() const { return lines.size(); }
};

using Notes = std::vector<std::string>;
using SheetColumns = std::vector<const SheetColumn*>;

/// A sheet of at least one row. Lines that are not rows are set aside, with a note.
[[nodiscard]] Sheet read_sheet(const TextFile& file, const Layout& layout, Notes& notes);

/// For each row, a hash of its values in these columns.
[[nodiscard]] std::vector<std::uint64_t> hash_rows(const Sheet& sheet, const SheetColumns& columns);

}  // namespace primejump
