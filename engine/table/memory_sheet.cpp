#include "table/memory_sheet.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "table/messages.hpp"
#include "table/missing.hpp"
#include "table/numbering.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

// Quoted, since a data frame has its own way to say NA.
SheetValue text_value(std::string_view label) {
  std::string text = tidy(label);
  const auto number = parse_number(text);
  return {.text = std::move(text), .number = number, .quoted = true};
}

SheetValue number_value(double number) {
  if (std::isnan(number)) {
    return {};
  }
  return {.text = fmt::to_string(number + 0.0),  // The sum turns -0 into 0.
          .number = std::isfinite(number) ? std::optional(number) : std::nullopt};
}

// `number` gives equal items one number, counting up in order of first appearance.
template <class Item, class Number, class Describe>
SheetColumn gather(const std::vector<Item>& items, Number number, Describe describe) {
  SheetColumn column;
  column.codes.resize(items.size());
  for (std::size_t row = 0; row < items.size(); ++row) {
    const std::uint32_t code = number(items[row]);
    if (code == column.values.size()) {
      column.values.push_back(describe(items[row]));
      column.values.back().first_line = static_cast<std::uint32_t>(row + 1);
    }
    ++column.values[code].rows;
    column.codes[row] = code;
  }
  return column;
}

struct ColumnReader {
  const std::string& sheet_name;
  const std::string& name;

  SheetColumn operator()(const std::vector<std::string>& texts) const {
    Numbering<std::string_view> seen;
    return gather(
        texts, [&](const std::string& text) { return seen.number(text); }, text_value);
  }

  SheetColumn operator()(const std::vector<double>& numbers) const {
    Numbering<std::uint64_t> seen(64);
    const auto number_of = [&](double number) {
      return seen.number(std::isnan(number) ? 1 : std::bit_cast<std::uint64_t>(number + 0.0));
    };
    return gather(numbers, number_of, number_value);
  }

  SheetColumn operator()(const Coded& coded) const {
    constexpr std::uint32_t unseen = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> numbers(coded.labels.size() + 1, unseen);
    std::uint32_t next = 0;
    const auto number_of = [&](std::int32_t code) {
      if (std::cmp_greater_equal(code, coded.labels.size())) {
        stop(sheet_name, fmt::format("column {} has the code {}, but only {}. Codes count from 0.",
                                     in_quotes(name), code, counted(coded.labels.size(), "label")));
      }
      std::uint32_t& number = numbers[std::max(code, -1) + 1];
      if (number == unseen) {
        number = next++;
      }
      return number;
    };
    return gather(coded.codes, number_of, [&](std::int32_t code) {
      return code < 0 ? SheetValue{} : text_value(coded.labels[code]);
    });
  }
};

// A label that data.missing_codes lists is no level.
std::vector<std::string> levels_of(const Column& column, const ReadOptions& options) {
  const auto* coded = std::get_if<Coded>(&column.values);
  if (coded == nullptr || !coded->labels_are_levels || options.count == column.name) {
    return {};
  }
  Sheet labels;
  SheetColumn& marked = labels.columns.emplace_back();
  marked.name = column.name;
  marked.values.reserve(coded->labels.size());
  for (const std::string& label : coded->labels) {
    marked.values.push_back(text_value(label));
  }
  mark_missing(labels, options);
  std::vector<std::string> levels;
  for (std::size_t index = 0; index < coded->labels.size(); ++index) {
    if (!marked.values[index].missing) {
      levels.push_back(coded->labels[index]);
    }
  }
  return levels;
}

}  // namespace

Sheet make_sheet(std::span<const Column> columns, const ReadOptions& options, std::string name) {
  Sheet sheet;
  sheet.file = std::move(name);
  sheet.is_file = false;
  sheet.layout.header_line = 0;
  for (const Column& given : columns) {
    SheetColumn& column =
        sheet.columns.emplace_back(std::visit(ColumnReader{sheet.file, given.name}, given.values));
    column.named = !given.name.empty();
    column.name = column.named ? given.name : fmt::format("column {}", sheet.columns.size());
    column.levels = levels_of(given, options);
    const SheetColumn& first = sheet.columns.front();
    if (column.codes.size() != first.codes.size()) {
      stop(sheet.file, fmt::format("column {} has {}, but {} has {}. Give every column one value "
                                   "for each row.",
                                   in_quotes(column.name), counted(column.codes.size(), "value"),
                                   in_quotes(first.name), first.codes.size()));
    }
  }
  if (columns.empty() || sheet.columns.front().codes.empty()) {
    stop(sheet.file,
         fmt::format("there are no {}. Give a column for each variable, and a row for each case or "
                     "cell.",
                     columns.empty() ? "columns" : "rows"));
  }
  sheet.lines.resize(sheet.columns.front().codes.size());
  std::iota(sheet.lines.begin(), sheet.lines.end(), 1U);
  mark_missing(sheet, options);
  return sheet;
}

}  // namespace primejump
