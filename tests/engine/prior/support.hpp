#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/prior/describe_prior.hpp>

#include "engine/io/support.hpp"

namespace primejump {

/// Variables a, b, c... with levels 0, 1, 2..., and one case.
inline Table shaped(const std::vector<int>& levels, Holes holes = {}) {
  std::vector<Variable> variables(levels.size());
  for (std::size_t index = 0; index < levels.size(); ++index) {
    variables[index].name = std::string(1, static_cast<char>('a' + index));
    for (int level = 0; level < levels[index]; ++level) {
      variables[index].levels.push_back(std::to_string(level));
    }
  }
  return {variables,
          std::vector(levels.size(), std::vector<Table::Level>{0}),
          {1},
          {},
          std::move(holes)};
}

/// "ab" is a=1, b=1.
inline NamedCell ones(const std::string& letters) {
  NamedCell cell;
  for (const char letter : letters) {
    cell[std::string(1, letter)] = std::to_string(1);
  }
  return cell;
}

/// The reason, or nothing if the prior is accepted.
inline std::string refusal(const PriorOptions& options, double alpha, const Table& data) {
  try {
    static_cast<void>(resolve_prior(options, alpha, data));
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

inline PriorDescription described(const PriorOptions& options, double alpha, const Table& data,
                                  const std::string& model) {
  return describe_prior(resolve_prior(options, alpha, data), data,
                        parse_model(model, data.variable_names()));
}

inline PriorParameter parameter_in(const PriorDescription& description, const CellPattern& levels) {
  const auto found = std::ranges::find(description.parameters, levels, &PriorParameter::levels);
  return description.parameters.at(found - description.parameters.begin());
}

}  // namespace primejump
