#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include <primejump/graphs/decomposition.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/table/table.hpp>

#include "loglinear/margins.hpp"

namespace primejump {

/// The moments of exp(a parameter) in a prime component that is not saturated. The mean of its
/// power k is I(s + k e) / I(s), where e adds to that parameter's s alone.
class OddsMoments {
 public:
  /// `links` are the sets of variables within which the prior table is not a product. The
  /// arguments must outlive this.
  OddsMoments(const Component& component, const Margins& prior, const Table& data,
              const std::vector<VariableSet>& links)
      : component_(&component), prior_(&prior), data_(&data), links_(&links) {}

  /// Whether s + k e is proper. Unset if the linear programme would be too large.
  [[nodiscard]] std::optional<bool> is_finite(const CellPattern& parameter, int power) const;
  /// Of a moment that is finite. With no draws, the constants are fast-grade.
  [[nodiscard]] double log_moment(const CellPattern& parameter, int power, int draws,
                                  Random& random, const std::stop_token& stop);

 private:
  struct Shift;

  [[nodiscard]] VariableSet reach_of(const VariableSet& term) const;
  [[nodiscard]] std::optional<Shift> shift(const CellPattern& parameter, int power) const;
  [[nodiscard]] double log_constant(const Margins& margins, int draws, Random& random,
                                    const std::stop_token& stop) const;

  const Component* component_;
  const Margins* prior_;
  const Table* data_;
  const std::vector<VariableSet>* links_;
  std::optional<double> log_prior_constant_;
};

}  // namespace primejump
