#include "parameters/row_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "loglinear/margins.hpp"
#include "parameters/pieces.hpp"

namespace primejump {

RowModel::RowModel(const RowDistribution& distribution, std::span<const int> levels)
    : distribution_(&distribution), levels_(levels), neighbours_(levels.size()) {
  for (const VariableSet& generator : distribution.generators) {
    for (const int variable : generator) {
      neighbours_[variable] |= generator;
    }
  }
}

VariableSet RowModel::region_of(const VariableSet& start, const VariableSet& unknown) const {
  VariableSet region = start;
  for (VariableSet pending = start; !pending.empty();) {
    const int variable = pending.front();
    pending.erase(variable);
    for (const int other : neighbours_[variable]) {
      if (unknown.contains(other) && !region.contains(other)) {
        region.insert(other);
        pending.insert(other);
      }
    }
  }
  return region;
}

void RowModel::prepare(const VariableSet& unknown, const VariableSet& targets) {
  if (unknown_ == unknown) {
    return;
  }
  // A plan's memory is about in proportion to its cost.
  constexpr double most_planned_cost = 5e4;
  if (planned_cost_ > most_planned_cost) {
    plans_.clear();
    planned_cost_ = 0;
  }
  unknown_ = unknown;
  sums_.clear();
  for (VariableSet left = targets.empty() ? unknown : targets; !left.empty();) {
    const VariableSet region =
        region_of(targets.empty() ? VariableSet{left.front()} : left, unknown);
    auto found = plans_.find(region);
    if (found == plans_.end()) {
      auto plan = Marginaliser::plan(distribution_->generators, levels_, region, targets);
      if (!plan) {
        refuse_wide_model();
      }
      planned_cost_ += 1 + plan->cost();
      found = plans_.emplace(region, std::move(*plan)).first;
    }
    sums_.push_back(&found->second);
    left = left - region;
  }
}

double RowModel::known_factors(std::span<const Table::Level> row) const {
  double sum = 0;
  for (std::size_t factor = 0; const VariableSet& generator : distribution_->generators) {
    if (!unknown_ || !generator.intersects(*unknown_)) {
      const std::size_t cell =
          cell_number(generator, levels_, [&](int variable) { return row[variable]; });
      sum += distribution_->factors[factor][cell];
    }
    ++factor;
  }
  return sum;
}

std::span<const double> RowModel::answer(std::span<const Table::Level> row,
                                         const VariableSet& unknown, const VariableSet& targets) {
  prepare(unknown, targets);
  if (targets.empty()) {
    answer_.assign(1, known_factors(row));
    for (Marginaliser* sum : sums_) {
      answer_.front() += (*sum)(distribution_->factors, row).front();
    }
    return answer_;
  }
  const auto joint = (*sums_.front())(distribution_->factors, row);
  const double largest = std::ranges::max(joint);
  double total = 0;
  std::ranges::for_each(joint, [&](double cell) { total += std::exp(cell - largest); });
  const double log_total = largest + std::log(total);
  answer_.resize(joint.size());
  std::ranges::transform(joint, answer_.begin(), [=](double cell) { return cell - log_total; });
  return answer_;
}

double RowModel::cost(const VariableSet& unknown, const VariableSet& targets) {
  const double planned = planned_cost_;
  prepare(unknown, targets);
  // Making a plan is about as dear as using it ten times.
  double total = 0.15 + (10 * std::max(planned_cost_ - planned, 0.0)) +
                 (targets.empty() ? 0.01 * static_cast<double>(distribution_->factors.size()) : 0);
  std::ranges::for_each(sums_, [&](const Marginaliser* sum) { total += sum->cost(); });
  return total;
}

}  // namespace primejump
