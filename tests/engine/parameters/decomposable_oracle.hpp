#pragma once

#include <bit>
#include <cmath>
#include <vector>

#include <boost/math/special_functions/digamma.hpp>

#include <primejump/graphs/decomposition.hpp>
#include <primejump/samplers/log_math.hpp>

#include "engine/parameters/support.hpp"

namespace primejump::test {

/// For each cell: the sum over the cliques of a function of its count there over the total, less
/// the same for the separators.
template <class Function>
std::vector<double> clique_sums(const Model& model, const Cells& counts, const Function& function) {
  const Margins margins = margins_of(counts);
  const double total = margins.of({})[0];
  std::vector<double> sums(counts.values.size());
  const auto add = [&](const VariableSet& variables, double sign) {
    const std::vector<double> margin = margins.of(variables);
    const auto index =
        margin_index(counts.levels, VariableSet::first(counts.variable_count()), variables);
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
      sums[cell] += sign * (function(margin[index[cell]]) - function(total));
    }
  };
  const Decomposition parts = decompose(model);
  std::ranges::for_each(parts.components, [&](const Component& one) { add(one.variables, 1); });
  std::ranges::for_each(parts.separators, [&](const VariableSet& one) { add(one, -1); });
  return sums;
}

/// The log probability of a new case in each cell.
inline std::vector<double> log_predictive(const Model& model, const Cells& posterior) {
  return clique_sums(model, posterior, [](double count) { return std::log(count); });
}

/// The mean of a binary table's parameter: a contrast of the cells' mean log probabilities.
inline double mean_parameter(const Model& model, const Cells& posterior, const VariableSet& term) {
  const std::vector<double> means =
      clique_sums(model, posterior, [](double count) { return boost::math::digamma(count); });
  unsigned bits = 0;
  std::for_each(term.begin(), VariableSet::end(), [&](int variable) { bits |= 1U << variable; });
  double sum = 0;
  for (unsigned cell = 0; cell < means.size(); ++cell) {
    if ((cell & ~bits) == 0) {
      sum += std::popcount(bits ^ cell) % 2 == 0 ? means[cell] : -means[cell];
    }
  }
  return sum;
}

}  // namespace primejump::test
