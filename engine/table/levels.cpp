#include "table/levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/messages.hpp"
#include "table/missing.hpp"
#include "table/profile.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

// Values with equal keys are one level. Keys sort as levels do: numbers first, then text.
using Key = std::pair<std::variant<double, std::string>, std::string>;

// 1 and 1.0 are one level, but 1.1 and 1.10 may be different codes.
Key exact_key(const SheetValue& value) {
  if (value.number) {
    return {*value.number, is_whole(*value.number) ? "" : value.text};
  }
  return {value.text, ""};
}

// Equal for values that are probably one level, written carelessly.
using LooseKey = std::variant<double, std::u32string>;

LooseKey loose_key(const std::string& text, std::optional<double> number) {
  std::u32string letters = skeleton(text);
  if (!number && std::ranges::all_of(letters, [](char32_t letter) { return letter < 0x80; })) {
    number = parse_number(std::string(letters.begin(), letters.end()));  // Full-width digits.
  }
  return number && std::abs(*number) < 0x1p53 ? LooseKey(*number) : LooseKey(std::move(letters));
}

// Such text can look the same as other text, letter for letter.
bool has_combining_accent(const std::string& text) {
  return text.find('\xcc') != std::string::npos;  // U+0300 to U+033F.
}

std::string level_name(const SheetValue& value) {
  const bool plain_digits = value.text.find_first_not_of("0123456789") == std::string::npos;
  return value.number && is_whole(*value.number) && !plain_digits
             ? fmt::format("{:.0f}", *value.number)
             : value.text;
}

void check_no_near_duplicates(const Sheet& sheet, const SheetColumn& column) {
  std::map<LooseKey, const SheetValue*> first_spellings;
  for (const SheetValue& value : column.values) {
    if (value.missing) {
      continue;
    }
    const SheetValue& first =
        *first_spellings.emplace(loose_key(value.text, value.number), &value).first->second;
    if (exact_key(first) != exact_key(value)) {
      const bool look_alike = has_combining_accent(value.text) != has_combining_accent(first.text);
      stop(sheet.file, value.first_line,
           fmt::format("column {} has {} here and {} on line {}{}. List its levels in data.levels: "
                       "one spelling to merge the two, or both to keep them apart.",
                       in_quotes(column.name), in_quotes(value.text), in_quotes(first.text),
                       first.first_line,
                       look_alike ? "; one stores its accent as a separate character" : ""));
    }
  }
}

Coding code_found_levels(const Sheet& sheet, const SheetColumn& column) {
  struct Found {
    std::string name;
    Table::Level index = 0;
  };
  std::map<Key, Found> found;
  for (const SheetValue& value : column.values) {
    if (value.missing) {
      continue;
    }
    // The shortest spelling names the level, whichever comes first in the file.
    const std::string name = level_name(value);
    std::string& chosen = found.emplace(exact_key(value), Found{name}).first->second.name;
    if (name.size() < chosen.size()) {
      chosen = name;
    }
    if (found.size() > Table::max_levels) {
      stop(sheet.file, value.first_line,
           fmt::format("column {} has more than the limit of {} levels. Group its values, or "
                       "leave it out of data.variables.",
                       in_quotes(column.name), Table::max_levels));
    }
  }
  Coding coding{.column = &column};
  for (auto& [key, level] : found) {
    level.index = static_cast<Table::Level>(coding.levels.size());
    coding.levels.push_back(level.name);
  }
  for (const SheetValue& value : column.values) {
    coding.level_of_value.push_back(value.missing ? Coding::missing
                                                  : found.at(exact_key(value)).index);
  }
  return coding;
}

Coding code_declared_levels(const Sheet& sheet, const SheetColumn& column,
                            const std::vector<std::string>& levels) {
  const std::string setting = "data.levels." + column.name;
  if (levels.empty() || levels.size() > Table::max_levels) {
    throw SettingError(setting, fmt::format("list from 1 to {} levels.", Table::max_levels));
  }
  std::map<std::string, Table::Level> by_text;
  std::multimap<LooseKey, Table::Level> by_loose_key;
  for (const std::string& level : levels) {
    const std::string text = tidy(level);
    const auto index = static_cast<Table::Level>(by_text.size());
    if (text.empty()) {
      throw SettingError(setting, "a level is empty, but an empty field is always missing.");
    }
    if (!by_text.emplace(text, index).second) {
      throw SettingError(setting, fmt::format("{} is listed twice.", in_quotes(level)));
    }
    by_loose_key.emplace(loose_key(text, parse_number(text)), index);
  }
  const auto level_of = [&](const SheetValue& value) {
    if (const auto exact = by_text.find(value.text); exact != by_text.end()) {
      return exact->second;
    }
    const LooseKey key = loose_key(value.text, value.number);
    if (by_loose_key.count(key) != 1) {
      stop(sheet.file, value.first_line,
           fmt::format("{} is not among the levels of {}. Add it to data.levels or to "
                       "data.missing_codes, or correct it. {}",
                       in_quotes(value.text), in_quotes(column.name),
                       suggestion(value.text, levels)));
    }
    return by_loose_key.find(key)->second;
  };
  Coding coding{.column = &column, .levels = levels, .declared = true};
  for (const SheetValue& value : column.values) {
    coding.level_of_value.push_back(value.missing ? Coding::missing : level_of(value));
  }
  return coding;
}

// Rare words among numbers are usually slips, but "5+" and "other" are too common to stop a run.
void note_stray_words(const SheetColumn& column, Notes& notes) {
  const Profile profile(column);
  ShortList words;
  std::size_t rows = 0;
  for (const SheetValue& value : column.values) {
    if (!value.missing && !value.number) {
      words.add(fmt::format("{} (line {})", in_quotes(value.text), value.first_line));
      rows += value.rows;
    }
  }
  if (rows > 0 && 20 * rows <= profile.rows) {
    notes.push_back(
        fmt::format("Column {} holds numbers, but also the {}. Correct any slip, or "
                    "list the column's levels in data.levels.",
                    in_quotes(column.name), words.text("level")));
  }
}

void note_respellings(const Coding& coding, Notes& notes) {
  ShortList respelled;
  for (std::size_t code = 0; code < coding.level_of_value.size(); ++code) {
    const Table::Level level = coding.level_of_value[code];
    const std::string& text = coding.column->values[code].text;
    if (level != Coding::missing && text != coding.levels[level]) {
      respelled.add(fmt::format("{} as {}", in_quotes(text), in_quotes(coding.levels[level])));
    }
  }
  if (!respelled.empty()) {
    notes.push_back(
        fmt::format("In column {}, read {}.", in_quotes(coding.column->name), respelled.text()));
  }
}

}  // namespace

Coding code_levels(const Sheet& sheet, const SheetColumn& column, const ReadOptions& options,
                   Notes& notes) {
  const auto declared = options.levels.find(column.name);
  const bool is_declared = declared != options.levels.end();
  Coding coding =
      is_declared || !column.levels.empty()
          ? code_declared_levels(sheet, column, is_declared ? declared->second : column.levels)
          : code_found_levels(sheet, column);
  if (!coding.declared) {
    check_undeclared_codes(sheet, column, notes);
    check_no_near_duplicates(sheet, column);
    note_stray_words(column, notes);
  }
  note_respellings(coding, notes);
  return coding;
}

}  // namespace primejump
