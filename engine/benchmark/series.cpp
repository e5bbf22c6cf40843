#include "benchmark/series.hpp"

#include <algorithm>
#include <utility>

namespace primejump {

Series::Series(const BenchmarkResult& result, std::size_t table, std::size_t sampler) {
  for (const Measurement& search : result.measurements) {
    if (search.table != table || search.sampler != sampler) {
      continue;
    }
    if (by_seed_.empty() || by_seed_.back().back()->seed != search.seed) {
      by_seed_.emplace_back();
    }
    by_seed_.back().push_back(&search);
  }
}

Searches Series::within(double budget) const {
  Searches found;
  for (const Searches& searches : by_seed_) {
    if (const auto exact = std::ranges::find(searches, budget, &Measurement::budget);
        exact != searches.end()) {
      found.push_back(*exact);
    } else if (ended_by_itself(*searches.back())) {
      found.push_back(searches.back());
    }
  }
  return found;
}

Searches Series::longest() const {
  double budget = 0;
  for (const Searches& searches : by_seed_) {
    budget = std::max(budget, searches.back()->budget);
  }
  return within(budget);
}

bool ended_by_itself(const Measurement& search) {
  return search.stop_reason != StopReason::seconds && search.stop_reason != StopReason::steps;
}

std::optional<double> median(const Searches& searches, const Figure& figure) {
  std::vector<double> values;
  for (const Measurement* search : searches) {
    if (const auto value = figure(*search)) {
      values.push_back(*value);
    }
  }
  if (values.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Figure of_recovery(std::function<std::optional<double>(const Recovery&)> figure) {
  return [figure = std::move(figure)](const Measurement& search) {
    return search.recovery ? figure(*search.recovery) : std::nullopt;
  };
}

}  // namespace primejump
