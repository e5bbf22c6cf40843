#pragma once

namespace primejump {

/// A gamma prior on the expected size of the population, which makes the size negative binomial.
/// Shape and rate 0 give P(N) = 1/N, and shape -1 gives 1/(N (N - 1)).
struct SizePrior {
  int shape = 0;
  double rate = 0;
};

/// The `population` section of a config. It applies to a table with unobserved cells.
struct PopulationOptions {
  /// Whether models may have the term that joins all the lists, which the data do not identify.
  bool all_lists_term = false;
  SizePrior prior{};
};

}  // namespace primejump
