#include <primejump/error.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace primejump {
namespace {

constexpr std::size_t max_listed_choices = 12;
// Edit distance is quadratic, so longer words are compared by their beginnings.
constexpr std::size_t max_compared_length = 100;

std::string comparable(std::string_view word) {
  std::string result(word.substr(0, max_compared_length));
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return result;
}

// Counts insertions, deletions, replacements and swaps of neighbouring letters.
std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= first.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= second.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (first[i - 1] == second[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string list_choices(std::span<const std::string> choices) {
  if (choices.empty()) {
    return "There is nothing to choose from.";
  }
  if (choices.size() == 1) {
    return fmt::format("The only choice is '{}'.", choices.front());
  }
  if (choices.size() > max_listed_choices) {
    return fmt::format("The choices are '{}' and {} more.",
                       fmt::join(choices.first(max_listed_choices), "', '"),
                       choices.size() - max_listed_choices);
  }
  return fmt::format("The choices are '{}' and '{}'.",
                     fmt::join(choices.first(choices.size() - 1), "', '"), choices.back());
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string> choices) {
  const std::string wanted = comparable(word);
  const std::string* nearest = nullptr;
  std::size_t nearest_distance = std::numeric_limits<std::size_t>::max();
  for (const std::string& choice : choices) {
    const std::string offered = comparable(choice);
    const std::size_t distance = edit_distance(wanted, offered);
    // About one slip in three letters; a single letter is near no other.
    const std::size_t tolerated = (std::max(wanted.size(), offered.size()) + 1) / 3;
    if (distance <= tolerated && distance < nearest_distance) {
      nearest = &choice;
      nearest_distance = distance;
    }
  }
  return nearest != nullptr ? fmt::format("Did you mean '{}'?", *nearest) : list_choices(choices);
}

}  // namespace primejump
