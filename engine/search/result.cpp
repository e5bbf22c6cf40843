#include <primejump/search/result.hpp>

#include <algorithm>
#include <array>

#include <primejump/graphs/notation.hpp>

namespace primejump {

const Inclusion& Result::edge(std::string_view first, std::string_view second) const {
  const std::array names{std::string(first), std::string(second)};
  return *std::ranges::lower_bound(edges, find_variables(names, variable_names), {},
                                   &Inclusion::variables);
}

}  // namespace primejump
