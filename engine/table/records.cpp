#include "table/records.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <boost/spirit/home/x3.hpp>

#include <primejump/table/table.hpp>

#include "table/messages.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

namespace x3 = boost::spirit::x3;

// Room for a count, row names and an identifier beside the most variables that a table can have.
constexpr std::size_t max_fields = Table::max_variables + 10;

// Advances `position` to the end of the line, or fails. `gap` separates fields, `ender` is the
// character that starts it, and `padding` is the blank that may surround a field.
bool split(const char*& position, const char* end, const auto& gap, const auto& ender,
           const auto& padding, std::vector<RecordField>& fields) {
  const auto keep = [&](auto& context) {
    const auto& range = x3::_attr(context);
    const std::string_view written(range.begin(), range.end());
    fields.push_back({written.substr(0, written.find_last_not_of(" \t") + 1)});
    x3::_pass(context) = fields.size() <= max_fields;
  };
  const auto quoted = '"' >> *(~x3::lit('"') | "\"\"") >> '"';
  const auto bare = !x3::lit('"') >> *(x3::char_ - ender - '\n' - '\r');
  const auto field = *padding >> x3::raw[quoted | bare][keep];
  return x3::parse(position, end, field % gap >> *padding >> &(x3::eol | x3::eoi));
}

bool split(const char*& position, const char* end, char separator,
           std::vector<RecordField>& fields) {
  const auto blank = x3::lit(' ') | '\t';
  if (separator == ' ') {
    return split(position, end, +blank >> !(x3::eol | x3::eoi), blank, blank, fields);
  }
  const auto mark = x3::lit(separator);
  return split(position, end, *(blank - mark) >> mark, mark, blank - mark, fields);
}

std::string find_fault(const Record& record, bool parsed) {
  if (record.fields.size() > max_fields) {
    return fmt::format("there are more columns than the limit of {}. Leave some out of the file.",
                       Table::max_variables);
  }
  if (!parsed) {
    return fmt::format(
        "the quotes in {} do not pair up. Close each quoted field, double any quote inside it, "
        "and check data.separator.",
        in_quotes(record.written));
  }
  for (const RecordField& field : record.fields) {
    if (field.written.size() > max_field_bytes) {
      return fmt::format("the field {} is longer than the limit of {} bytes. Shorten it.",
                         in_quotes(field.written), max_field_bytes);
    }
  }
  return {};
}

}  // namespace

std::size_t count_line_ends(std::string_view text) {
  std::size_t ends = 0;
  char previous = 0;
  for (const char letter : text) {
    ends += letter == '\r' || (letter == '\n' && previous != '\r') ? 1 : 0;
    previous = letter;
  }
  return ends;
}

std::string RecordField::text() const {
  if (!is_quoted()) {
    return tidy(written);
  }
  std::string inside;
  for (std::size_t at = 1; at + 1 < written.size(); at += written[at] == '"' ? 2 : 1) {
    inside += written[at];
  }
  return tidy(inside);
}

std::size_t Record::filled() const {
  return fields.size() - std::ranges::count_if(fields, &RecordField::is_empty);
}

std::size_t Record::used_width() const {
  std::size_t width = fields.size();
  while (width > 0 && fields[width - 1].is_empty()) {
    --width;
  }
  return width;
}

bool RecordReader::next(Record& record) {
  if (rest_.empty()) {
    return false;
  }
  record.fields.clear();
  const char* position = rest_.data();
  const bool parsed = split(position, rest_.data() + rest_.size(), separator_, record.fields);
  record.written = rest_.substr(0, parsed ? position - rest_.data() : rest_.find_first_of("\r\n"));
  record.line = line_;
  record.fault = find_fault(record, parsed);
  line_ += 1 + count_line_ends(record.written);
  rest_.remove_prefix(record.written.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  return true;
}

}  // namespace primejump
