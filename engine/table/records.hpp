#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace primejump {

inline constexpr std::size_t max_field_bytes = 100'000;

/// LF, CRLF and CR each end a line.
[[nodiscard]] std::size_t count_line_ends(std::string_view text);

/// A field as it is written, with its quotes but without the blanks around it.
struct RecordField {
  std::string_view written;

  [[nodiscard]] bool is_quoted() const { return written.starts_with('"'); }
  [[nodiscard]] bool is_empty() const { return written.empty() || written == "\"\""; }
  /// Unquoted and tidied.
  [[nodiscard]] std::string text() const;
};

/// One line of fields, or several where a quoted field holds a line break.
struct Record {
  std::vector<RecordField> fields;
  std::string_view written;
  std::size_t line = 0;
  /// Why the fields are incomplete, with the remedy; empty when they are not.
  std::string fault;

  /// The number of fields that are not empty.
  [[nodiscard]] std::size_t filled() const;
  /// The number of fields up to the last that is not empty.
  [[nodiscard]] std::size_t used_width() const;
};

/// Splits text as RFC 4180 does, but with any separator and line end, and allowing blanks around
/// fields and quotes inside unquoted ones. A space as the separator stands for any run of blanks.
class RecordReader {
 public:
  RecordReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// False at the end of the text. After a fault, reading resumes on the next line.
  bool next(Record& record);

 private:
  std::string_view rest_;
  char separator_;
  std::size_t line_ = 1;
};

}  // namespace primejump
