#include "table/sheet.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include <primejump/graphs/variable_set.hpp>

#include "table/messages.hpp"
#include "table/numbering.hpp"
#include "table/records.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

// FNV-1a, which is quicker than std::hash on the few bytes of a typical level.
struct FieldHash {
  std::uint64_t operator()(std::string_view text) const {
    std::uint64_t hash = 0xcbf29ce484222325U;
    for (const char letter : text) {
      hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
    }
    return hash;
  }
};

SheetValue interpret(RecordField field, std::size_t line) {
  std::string text = field.text();
  const auto number = parse_number(text);
  return {.text = std::move(text),
          .number = number,
          .first_line = static_cast<std::uint32_t>(line),
          .quoted = field.is_quoted()};
}

class SheetBuilder {
 public:
  SheetBuilder(const TextFile& file, const Layout& layout) {
    sheet_.file = file.name;
    sheet_.layout = layout;
  }

  void add(const Record& record) {
    if (record.line < sheet_.layout.header_line) {
      if (record.filled() > 0 || !record.fault.empty()) {
        set_aside(record);
      }
    } else if (!record.fault.empty()) {
      stop(sheet_.file, record.line, record.fault);
    } else if (record.line == sheet_.layout.header_line) {
      add_header(record);
    } else if (record.used_width() == 0) {
      ++empty_rows_;
      after_gap_ = true;
    } else if (record.fields.size() < named_width_ && record.written.starts_with('#')) {
      set_aside(record);
    } else if (could_be_footnote(record)) {
      footnotes_.push_back(record);
    } else {
      for (const Record& row : std::exchange(footnotes_, {})) {
        add_row(row);
      }
      add_row(record);
      after_gap_ = false;
    }
  }

  Sheet finish(Notes& notes) && {
    if (sheet_.lines.empty()) {
      stop(sheet_.file, sheet_.layout.header_line, "there are no rows of data below the header.");
    }
    for (const Record& footnote : footnotes_) {
      set_aside(footnote);
    }
    if (!remarks_.empty()) {
      notes.push_back(
          fmt::format("Set aside as not part of the table: {}.", remarks_.text("line")));
    }
    if (empty_rows_ > 0) {
      notes.push_back(fmt::format("Skipped {}.", counted(empty_rows_, "empty row")));
    }
    return std::move(sheet_);
  }

 private:
  void set_aside(const Record& record) {
    remarks_.add(fmt::format("{} ({})", record.line, in_quotes(record.written)));
  }

  // Text below an empty row is a footnote, unless more rows follow it.
  [[nodiscard]] bool could_be_footnote(const Record& record) const {
    constexpr std::size_t most_footnotes = 100;
    return after_gap_ && named_width_ > 1 && record.used_width() == 1 && !sheet_.lines.empty() &&
           footnotes_.size() < most_footnotes;
  }

  void add_header(Record header) {
    if (sheet_.layout.header_skips_row_names) {
      header.fields.insert(header.fields.begin(), RecordField{});
    }
    named_width_ = header.used_width();
    spellings_.resize(header.fields.size());
    for (const RecordField& field : header.fields) {
      SheetColumn& column = sheet_.columns.emplace_back();
      column.name = field.text();
      // pandas writes this name for an index that it has read back from a file.
      column.named = !column.name.empty() && column.name != "Unnamed: 0";
      if (column.name.empty()) {
        column.name = fmt::format("column {}", sheet_.columns.size());
      }
    }
  }

  void add_row(const Record& record) {
    if (record.fields.size() < named_width_ || record.used_width() > sheet_.columns.size()) {
      refuse_ragged(record);
    }
    for (std::size_t index = 0; index < sheet_.columns.size(); ++index) {
      const RecordField field = index < record.fields.size() ? record.fields[index] : RecordField{};
      SheetColumn& column = sheet_.columns[index];
      const std::uint32_t code = spellings_[index].number(field.written);
      if (code == column.values.size()) {
        column.values.push_back(interpret(field, record.line));
      }
      ++column.values[code].rows;
      column.codes.push_back(code);
    }
    sheet_.lines.push_back(static_cast<std::uint32_t>(record.line));
  }

  [[noreturn]] void refuse_ragged(const Record& record) const {
    const char separator = sheet_.layout.separator;
    stop(
        sheet_.file, record.line,
        fmt::format("read as {}, {} has {}, but the header on line {} has {}. Give every row one "
                    "field per column, quote fields that hold the separator, and delete lines "
                    "that are not data; or set data.separator.{}",
                    describe_separator(separator), in_quotes(record.written),
                    counted(record.fields.size(), "field"), sheet_.layout.header_line, named_width_,
                    separator == ' ' ? " Export an R table or ftable with "
                                       "write.csv(as.data.frame(x), \"table.csv\")."
                                     : ""));
  }

  Sheet sheet_;
  std::vector<Numbering<std::string_view, FieldHash>> spellings_;
  std::size_t named_width_ = 0;
  std::size_t empty_rows_ = 0;
  bool after_gap_ = false;
  std::vector<Record> footnotes_;
  ShortList remarks_;
};

}  // namespace

Sheet read_sheet(const TextFile& file, const Layout& layout, Notes& notes) {
  SheetBuilder builder(file, layout);
  RecordReader reader(file.text, layout.separator);
  for (Record record; reader.next(record);) {
    builder.add(record);
  }
  return std::move(builder).finish(notes);
}

std::vector<std::uint64_t> hash_rows(const Sheet& sheet, const SheetColumns& columns) {
  std::vector<std::uint64_t> hashes(sheet.row_count());
  for (const SheetColumn* column : columns) {
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = mix_bits(hashes[row] + column->codes[row]);
    }
  }
  return hashes;
}

}  // namespace primejump
