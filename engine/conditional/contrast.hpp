#pragma once

#include <span>
#include <vector>

#include "conditional/division.hpp"

namespace primejump {

/// Compares one interaction between strata by maximum likelihood, on the margin of the interaction
/// and its neighbours. Every other term is free in each stratum.
///
/// A stratum's own Bayes factor cannot show absence: the prior's penalty for a parameter makes any
/// small stratum favour the smaller model.
class StratumContrast {
 public:
  /// `background` has the terms that the strata may have besides.
  StratumContrast(const Division& division, const VariableSet& given, const VariableSet& term,
                  const Structure& background);

  /// What the interaction adds to a stratum's log likelihood.
  [[nodiscard]] double gain(const Stratum& stratum) const;
  /// Whether such a gain is too large for chance.
  [[nodiscard]] bool is_significant(double gain) const;
  /// The log likelihood ratio for the holders' sharing an interaction that `other` lacks, against
  /// its sharing it too. Both have the same number of parameters, so a stratum that has too few
  /// cases, or in which a variable hardly varies, gives about 0.
  [[nodiscard]] double log_absence_ratio(std::span<const Stratum* const> holders,
                                         const Stratum& other) const;

 private:
  struct Margin {
    /// For each cell of the local table.
    std::vector<int> cell_of;
    std::size_t cells = 0;
  };
  struct Layer {
    std::vector<double> counts;
    std::vector<double> fitted;
  };

  [[nodiscard]] Margin margin_of(const VariableSet& variables) const;
  [[nodiscard]] Layer layer_of(const Stratum& stratum) const;
  static void match(const Margin& margin, std::span<Layer> layers);
  /// The maximum, without the interaction or with one that the strata share.
  [[nodiscard]] double log_likelihood(std::span<const Stratum* const> strata, bool has_term) const;

  const Division* division_;
  VariableSet local_;
  Margin term_;
  std::vector<Margin> others_;
  double parameters_ = 1;
};

}  // namespace primejump
