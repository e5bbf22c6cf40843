#pragma once

#include <stop_token>
#include <vector>

#include <primejump/conditional/conditional.hpp>
#include <primejump/samplers/walker.hpp>

#include "evidence/conjugate.hpp"

namespace primejump {

/// More strata than this in one set are neither searched nor read.
inline constexpr double most_strata = 10'000;

/// A posterior that is to be searched stratum by stratum, with its settings checked.
struct Division {
  /// The target must outlive this. Throws SettingError.
  Division(const Target& whole, const ConditionalOptions& options);

  [[nodiscard]] const Table& table() const { return score->table(); }
  [[nodiscard]] const std::vector<int>& levels() const {
    return score->margins(Side::prior).levels;
  }

  Target target;
  const ConjugateScore* score;
  /// A sparse model of the space.
  Model smallest;
  /// The user's conditioning sets.
  std::vector<VariableSet> given;
  /// No more than a stratum and the space can show.
  int order;
  int set_size;
  double min_cases;
};

/// Throws SettingError if some of the cases cannot be put in a stratum.
void check_complete(const Table& table);
/// Throws SettingError unless a Division can be made of such a score and these options.
void check_divisible(const Score& score, const ConditionalOptions& options);

/// The user's sets, or else sets of closely related variables that between them can see every
/// interaction up to the order, as far as the strata's sizes allow.
[[nodiscard]] std::vector<ConditioningSet> choose_sets(const Division& division,
                                                       const std::stop_token& stop);

}  // namespace primejump
