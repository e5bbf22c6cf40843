#include "conditional/wording.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>

namespace primejump {

std::string describe_structure(const Stratum& stratum, std::span<const std::string> names) {
  Structure interactions = stratum.structure;
  std::erase_if(interactions, [](const VariableSet& term) { return term.size() < 2; });
  std::string text =
      interactions.empty() ? "no interaction" : format_generators(interactions, names);
  if (!stratum.constant.empty()) {
    text += fmt::format("; {} constant", format_term(stratum.constant, names));
  }
  return text;
}

std::string describe_probability(double probability, bool is_weighed_fully) {
  return is_weighed_fully ? fmt::format("{:.3f}", probability)
                          : fmt::format("<{:.3f}", std::max(probability, 0.001));
}

}  // namespace primejump
