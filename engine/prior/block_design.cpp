#include "prior/block_design.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/log_math.hpp>

#include "prior/cells.hpp"
#include "text.hpp"

namespace primejump {

BlockDesign::BlockDesign(VariableSet variables, std::span<const CellPattern> patterns,
                         const Table& data)
    : variables_(std::move(variables)),
      is_possible_(static_cast<std::size_t>(data.cell_count(variables_)), true) {
  const std::vector<int> levels = levels_of(data);
  for (const CellPattern& zero : data.holes().impossible) {
    if (variables_of(zero).is_subset_of(variables_)) {
      for (const int cell : matching_cells(zero, variables_, levels)) {
        is_possible_[cell] = false;
      }
    }
  }
  for (int index = 0; index < std::ssize(patterns); ++index) {
    if (variables_of(patterns[index]).is_subset_of(variables_)) {
      origins_.push_back(index);
      members_.push_back(matching_cells(patterns[index], variables_, levels));
      std::erase_if(members_.back(), [this](int cell) { return !is_possible_[cell]; });
    }
  }
}

std::vector<double> BlockDesign::select(std::span<const double> by_pattern) const {
  std::vector<double> values(origins_.size());
  std::ranges::transform(origins_, values.begin(), [&](int origin) { return by_pattern[origin]; });
  return values;
}

std::vector<double> BlockDesign::probabilities(std::span<const double> coefficients) const {
  std::vector<double> cells(is_possible_.size());
  for (int cell = 0; cell < cell_count(); ++cell) {
    cells[cell] = is_possible_[cell] ? 0 : log_zero;
  }
  for (int feature = 0; feature < feature_count(); ++feature) {
    for (const int cell : members_[feature]) {
      cells[cell] += coefficients[feature];
    }
  }
  const double largest = std::ranges::max(cells);
  std::ranges::for_each(cells, [=](double& cell) { cell = std::exp(cell - largest); });
  const double total = std::reduce(cells.begin(), cells.end());
  std::ranges::for_each(cells, [=](double& cell) { cell /= total; });
  return cells;
}

std::vector<double> BlockDesign::sums(std::span<const double> cells) const {
  std::vector<double> result(members_.size());
  for (int feature = 0; feature < feature_count(); ++feature) {
    for (const int cell : members_[feature]) {
      result[feature] += cells[cell];
    }
  }
  return result;
}

std::vector<double> BlockDesign::covariance(std::span<const double> probabilities) const {
  const std::vector<double> means = sums(probabilities);
  std::vector<double> matrix;
  matrix.reserve(means.size() * means.size());
  for (int feature = 0; feature < feature_count(); ++feature) {
    std::vector<double> within(probabilities.size());
    for (const int cell : members_[feature]) {
      within[cell] = probabilities[cell];
    }
    for (int other = 0; const double both : sums(within)) {
      matrix.push_back(both - (means[feature] * means[other++]));
    }
  }
  return matrix;
}

PriorTable::Block BlockDesign::block(std::vector<double> weights) const {
  const double filler = std::ranges::max(weights);
  for (int cell = 0; cell < cell_count(); ++cell) {
    weights[cell] = is_possible_[cell] ? weights[cell] : filler;
  }
  return {.variables = variables_, .weights = std::move(weights)};
}

std::vector<BlockDesign> group_patterns(const char* key, std::span<const CellPattern> patterns,
                                        const Table& data) {
  std::vector<VariableSet> links = zero_links(data);
  const std::size_t zero_count = links.size();
  std::ranges::transform(patterns, std::back_inserter(links), variables_of);
  const auto own = std::span(links).subspan(zero_count);
  std::vector<BlockDesign> designs;
  VariableSet covered;
  for (const VariableSet& link : own) {
    if (link.intersects(covered)) {
      continue;
    }
    const VariableSet group = closure_of(link, links);
    const auto features =
        std::ranges::count_if(own, [&](const VariableSet& one) { return one.intersects(group); });
    const double most_cells =
        std::min(most_block_cells, BlockDesign::most_entries / static_cast<double>(features));
    if (data.cell_count(group) > most_cells) {
      throw SettingError(
          key, fmt::format("the items tie {} into one table of {:g} cells, and the limit for them "
                           "is {}. Tie fewer variables together.",
                           shorten(format_term(group, data.variable_names()), 200),
                           data.cell_count(group), with_commas(std::floor(most_cells))));
    }
    designs.emplace_back(group, patterns, data);
    covered |= group;
  }
  return designs;
}

}  // namespace primejump
