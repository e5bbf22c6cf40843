#include "table/patterns.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <primejump/error.hpp>

#include "text.hpp"

namespace primejump {
namespace {

using Patterns = std::vector<CellPattern>;

// What each pattern that a row could match still asks of the row's gaps.
Patterns restrict_to(std::span<const CellPattern> patterns, const RowLevels& row) {
  Patterns left;
  for (const CellPattern& pattern : patterns) {
    const bool could_match = std::ranges::all_of(pattern, [&](const auto& entry) {
      const Table::Level level = row(entry.first);
      return level == Holes::missing || level == entry.second;
    });
    if (could_match) {
      std::erase_if(left.emplace_back(pattern),
                    [&](const auto& entry) { return row(entry.first) != Holes::missing; });
    }
  }
  return left;
}

RowLevels row_of(CellPattern pattern) {
  return [pattern = std::move(pattern)](int variable) {
    const auto found = pattern.find(variable);
    return found == pattern.end() ? Holes::missing : static_cast<Table::Level>(found->second);
  };
}

// A variable can escape all its patterns at a level that none of them names.
bool drop_avoidable(Patterns& patterns, std::span<const Variable> variables) {
  std::map<int, std::set<int>> named;
  for (const CellPattern& pattern : patterns) {
    for (const auto& [variable, level] : pattern) {
      named[variable].insert(level);
    }
  }
  const auto can_escape = [&](const auto& entry) {
    return named[entry.first].size() < variables[entry.first].levels.size();
  };
  return std::erase_if(patterns,
                       [&](const auto& each) { return std::ranges::any_of(each, can_escape); }) > 0;
}

// This is satisfiability, so the search has a budget.
bool cover_everything(Patterns patterns, std::span<const Variable> variables) {
  std::int64_t budget = 2'000'000;
  std::vector<Patterns> branches;
  branches.push_back(std::move(patterns));
  while (!branches.empty()) {
    Patterns branch = std::move(branches.back());
    branches.pop_back();
    if (branch.empty()) {
      return false;
    }
    if (budget < 0) {
      throw SettingError(impossible_key,
                         "the patterns are too tangled to tell which cells remain. "
                         "Use fewer, or analyse fewer variables.");
    }
    const CellPattern shortest = *std::ranges::min_element(branch, {}, &CellPattern::size);
    if (shortest.empty()) {
      continue;
    }
    if (drop_avoidable(branch, variables)) {
      budget -= std::ssize(branch);
      branches.push_back(std::move(branch));
      continue;
    }
    const int variable = shortest.begin()->first;
    for (int each = 0; each < std::ssize(variables[variable].levels); ++each) {
      branches.push_back(restrict_to(branch, row_of({{variable, each}})));
      if (branches.back().empty()) {
        return false;
      }
      budget -= std::ssize(branches.back());
    }
  }
  return true;
}

void check_pattern(const CellPattern& pattern, std::span<const Variable> variables,
                   const char* key) {
  if (pattern.empty()) {
    throw SettingError(
        key,
        "a pattern without variables matches every cell. Name the levels, as in {Age: Child}.");
  }
  for (const auto& [variable, level] : pattern) {
    if (variable < 0 || variable >= std::ssize(variables) || level < 0 ||
        level >= std::ssize(variables[variable].levels)) {
      throw SettingError(key, fmt::format("the table has no level {} of variable {}. Both are "
                                          "numbered from 0.",
                                          level, variable));
    }
  }
}

}  // namespace

bool covers(std::span<const CellPattern> patterns, std::span<const Variable> variables,
            const RowLevels& row) {
  Patterns left = restrict_to(patterns, row);
  return !left.empty() && cover_everything(std::move(left), variables);
}

BarredCells::BarredCells(const Holes& holes, std::span<const Variable> variables)
    : patterns_(holes.impossible), impossible_count_(patterns_.size()), variables_(variables) {
  if (holes.unobserved) {
    patterns_.push_back(*holes.unobserved);
  }
}

std::string BarredCells::describe(const RowLevels& row) const {
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    if (covers(std::span(patterns_).subspan(index, 1), variables_, row)) {
      const bool impossible = index < impossible_count_;
      return fmt::format("an {} cell ({} in {})", impossible ? "impossible" : "unobserved",
                         shorten(format_pattern(patterns_[index], variables_), screen_width),
                         impossible ? impossible_key : unobserved_key);
    }
  }
  return covers(std::span(patterns_).first(impossible_count_), variables_, row)
             ? fmt::format("an impossible cell ({}), however its gaps are filled", impossible_key)
             : fmt::format(
                   "an impossible or unobserved cell ({} and {}), however its gaps are filled",
                   impossible_key, unobserved_key);
}

std::string format_pattern(const CellPattern& pattern, std::span<const Variable> variables) {
  std::vector<std::string> entries;
  entries.reserve(pattern.size());
  for (const auto& [variable, level] : pattern) {
    entries.push_back(
        fmt::format("{}: {}", variables[variable].name, variables[variable].levels[level]));
  }
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

void normalise_patterns(Holes& holes, std::span<const Variable> variables) {
  if (holes.unobserved) {
    check_pattern(*holes.unobserved, variables, unobserved_key);
  }
  const std::set<CellPattern> distinct(holes.impossible.begin(), holes.impossible.end());
  holes.impossible.clear();
  for (const CellPattern& pattern : distinct) {
    check_pattern(pattern, variables, impossible_key);
    const auto is_wider = [&](const CellPattern& other) {
      return other.size() < pattern.size() && std::ranges::includes(pattern, other);
    };
    if (std::ranges::none_of(distinct, is_wider)) {
      holes.impossible.push_back(pattern);
    }
  }
}

void check_cells_remain(const Holes& holes, std::span<const Variable> variables) {
  const auto is_impossible = [&](const CellPattern& cells) {
    return covers(holes.impossible, variables, row_of(cells));
  };
  if (is_impossible({})) {
    throw SettingError(impossible_key,
                       "every cell of the table is impossible. Remove some patterns.");
  }
  // A level that no pattern names is then possible.
  std::set<std::pair<int, int>> named;
  for (const CellPattern& pattern : holes.impossible) {
    named.insert(pattern.begin(), pattern.end());
  }
  for (const auto& [variable, level] : named) {
    if (is_impossible({{variable, level}})) {
      throw SettingError(
          impossible_key,
          fmt::format(
              "level {} of {} has no possible cell. Remove a pattern, or take the level out "
              "of the file and of data.levels.",
              in_quotes(variables[variable].levels[level]), in_quotes(variables[variable].name)));
    }
  }
  if (holes.unobserved && is_impossible(*holes.unobserved)) {
    throw SettingError(unobserved_key,
                       fmt::format("all of its cells are impossible under {}. Declare them as one "
                                   "or the other.",
                                   impossible_key));
  }
}

}  // namespace primejump
