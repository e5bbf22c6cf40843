#pragma once

#include <optional>
#include <span>
#include <vector>

#include <primejump/samplers/diagnostics.hpp>
#include <primejump/samplers/snapshots.hpp>

#include "search/posterior.hpp"

namespace primejump {

/// The draws that are reported and diagnosed: up to 1,000 per chain, evenly spaced.
[[nodiscard]] std::vector<std::vector<int>> thinned_draws(const Posterior& posterior);

/// How well the chains agree, on the log posterior, the edges and the terms that are not rare.
struct Agreement {
  /// By the number of the term. Unset for a term that is the same in every draw, or rare.
  std::vector<std::optional<Convergence>> terms;
  std::optional<double> max_rhat{};
  std::optional<double> min_ess{};
  double needed_ess = 0;
  bool has_enough_draws = false;
  /// Of the number that sums up the latent values, where any are kept.
  std::optional<double> latent_ess{};
  double needed_latent_ess = 0;

  void note(const Convergence& convergence);
  void note_latent_values(std::span<const LatentTrace> traces, double needed);

  /// Enough to end the warm-up.
  [[nodiscard]] bool is_fair() const;
  /// Enough to trust the answer.
  [[nodiscard]] bool is_good() const;
  /// How many times more draws that would take, at a guess.
  [[nodiscard]] double shortfall() const;
};

[[nodiscard]] Agreement measure_agreement(const Posterior& posterior);

[[nodiscard]] bool chains_disagree(const Convergence& convergence);

}  // namespace primejump
