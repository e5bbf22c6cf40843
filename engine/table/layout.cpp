#include "table/layout.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/messages.hpp"
#include "table/records.hpp"

namespace primejump {
namespace {

constexpr std::size_t sampled_lines = 200;

struct Line {
  std::size_t number = 0;
  /// 0 if the line could not be split.
  std::size_t width = 0;
  std::size_t filled = 0;
  RecordField first{};
  bool ends_empty = false;
  bool before_gap = false;
};

// The first lines that are not empty, as one separator splits them.
struct Sample {
  char separator = ',';
  std::vector<Line> lines{};
  /// The commonest number of fields, and how many lines have it.
  std::size_t width = 1;
  std::size_t agreeing = 0;

  [[nodiscard]] auto merit() const { return std::pair(agreeing, width); }
  [[nodiscard]] bool is_unanimous() const { return agreeing == lines.size(); }
  [[nodiscard]] bool is_convincing() const { return agreeing > 0 && 2 * agreeing >= lines.size(); }
};

bool can_separate(char letter) {
  return letter == '\t' || (letter >= ' ' && letter <= '~' && letter != '"');
}

// Excel's way to state the separator, on the first line.
std::optional<char> stated_separator(std::string_view text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.starts_with('"')) {
    line.remove_prefix(1);
  }
  constexpr std::string_view key = "sep=";
  if (line.size() > key.size() && line.starts_with(key) && can_separate(line[key.size()])) {
    return line[key.size()];
  }
  return std::nullopt;
}

Sample take_sample(std::string_view text, char separator) {
  Sample sample{.separator = separator};
  std::map<std::size_t, std::size_t> lines_by_width;
  RecordReader reader(text, separator);
  for (Record record; sample.lines.size() < sampled_lines && reader.next(record);) {
    if (!record.fault.empty()) {
      sample.lines.push_back({.number = record.line});
    } else if (record.filled() > 0) {
      sample.lines.push_back({.number = record.line,
                              .width = record.fields.size(),
                              .filled = record.filled(),
                              .first = record.fields.front(),
                              .ends_empty = record.fields.back().is_empty()});
      ++lines_by_width[record.fields.size()];
    } else if (!sample.lines.empty()) {
      sample.lines.back().before_gap = true;
    }
  }
  for (const auto& [width, lines] : lines_by_width) {
    if (width > 1 && lines >= sample.agreeing) {
      sample.width = width;
      sample.agreeing = lines;
    }
  }
  return sample;
}

Sample recognise_separator(const TextFile& file) {
  std::vector<Sample> samples;
  for (const char separator : {',', ';', '\t', '|'}) {
    samples.push_back(take_sample(file.text, separator));
  }
  const auto first_best = std::ranges::max_element(samples, {}, &Sample::merit);
  const Sample& best = *first_best;
  const auto rival = std::ranges::find(first_best + 1, samples.end(), best.merit(), &Sample::merit);
  if (best.is_convincing() && rival != samples.end()) {
    stop(file.name, best.lines.front().number,
         fmt::format("the file could be {} or {}. Set data.separator.",
                     describe_separator(best.separator), describe_separator(rival->separator)));
  }
  // Levels often hold spaces, so spaces separate only where nothing else does as well.
  const Sample blanks = take_sample(file.text, ' ');
  const bool blanks_win =
      best.is_convincing()
          ? !best.is_unanimous() && blanks.is_unanimous() && blanks.width > best.width
          : blanks.agreeing > best.agreeing && 3 * blanks.agreeing > blanks.lines.size();
  return blanks_win ? blanks : best;
}

bool is_title(const Line& line, std::size_t table_width) {
  if (line.width != table_width && (line.before_gap || line.first.written.starts_with('#'))) {
    return true;
  }
  const bool unnamed_index = line.first.is_empty() && table_width == 2;
  return line.width > 0 && 2 * line.filled <= table_width && !unnamed_index;
}

bool starts_with_row_names(std::span<const Line> rows) {
  std::set<std::string_view> names;
  return !std::ranges::all_of(rows, &Line::ends_empty) &&
         std::ranges::all_of(
             rows, [&](const Line& row) { return names.insert(row.first.written).second; });
}

}  // namespace

Layout recognise_layout(const TextFile& file, std::optional<char> separator) {
  if (separator && !can_separate(*separator)) {
    throw SettingError("data.separator",
                       "it must be a tab, a space or a printable ASCII character other than '\"'.");
  }
  const auto stated = stated_separator(file.text);
  if (!separator) {
    separator = stated;
  }
  const Sample sample = separator ? take_sample(file.text, *separator) : recognise_separator(file);
  const auto lines = std::span(sample.lines).subspan(stated ? 1 : 0);
  if (lines.empty()) {
    stop(file.name, "the file is empty. It needs a line of column names and then the data.");
  }
  Layout layout{.separator = sample.separator, .header_line = lines.front().number};
  // Lines full of gaps can look like titles, so titles are sought in the first half only.
  const auto top = lines.first((lines.size() + 1) / 2);
  const auto header =
      std::ranges::find_if(top, [&](const Line& line) { return !is_title(line, sample.width); });
  if (sample.is_convincing() && header != top.end()) {
    layout.header_line = header->number;
    layout.header_skips_row_names = header->width + 1 == sample.width &&
                                    starts_with_row_names(lines.subspan(header - top.begin() + 1));
  }
  return layout;
}

std::string describe_separator(char separator) {
  switch (separator) {
    case ',':
      return "comma-separated";
    case ';':
      return "semicolon-separated";
    case '\t':
      return "tab-separated";
    case ' ':
      return "space-separated";
    default:
      return fmt::format("'{}'-separated", separator);
  }
}

}  // namespace primejump
