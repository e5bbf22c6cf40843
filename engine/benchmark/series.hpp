#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <primejump/benchmark/benchmark.hpp>

namespace primejump {

using Searches = std::vector<const Measurement*>;
using Figure = std::function<std::optional<double>(const Measurement&)>;

/// The searches of one sampler on one table.
class Series {
 public:
  Series(const BenchmarkResult& result, std::size_t table, std::size_t sampler);

  /// For each seed, in order of budget.
  [[nodiscard]] const std::vector<Searches>& by_seed() const { return by_seed_; }
  /// What each seed achieved within the budget. A seed that an interrupt kept from using it is
  /// left out.
  [[nodiscard]] Searches within(double budget) const;
  /// The same, for the largest budget that any seed used.
  [[nodiscard]] Searches longest() const;

 private:
  std::vector<Searches> by_seed_;
};

/// Whether a larger budget would only have repeated the search.
[[nodiscard]] bool ended_by_itself(const Measurement& search);

/// Over the searches that have the figure.
[[nodiscard]] std::optional<double> median(const Searches& searches, const Figure& figure);

/// One of a Recovery's figures, for the searches that have one.
[[nodiscard]] Figure of_recovery(std::function<std::optional<double>(const Recovery&)> figure);

}  // namespace primejump
