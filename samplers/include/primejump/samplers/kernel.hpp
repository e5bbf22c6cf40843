#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include <primejump/samplers/focus.hpp>
#include <primejump/samplers/guide.hpp>
#include <primejump/samplers/ladder.hpp>
#include <primejump/samplers/latent.hpp>
#include <primejump/samplers/leaps.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/samplers/walker.hpp>

namespace primejump {

/// A model at one temperature.
struct Replica {
  std::unique_ptr<Walker> walker;
  Rating rating;
  /// Made when it is first needed. It lags behind while every step can be recalled.
  std::unique_ptr<Probe> probe{};
  /// The key of the model that the probe holds.
  std::optional<std::uint64_t> probe_key{};
  /// Made at the first step, if the target has any.
  std::unique_ptr<Latent> latent{};

  [[nodiscard]] ScoredModel scored() const {
    return {.model = walker->model(),
            .log_evidence = rating.log_evidence,
            .log_prior = rating.log_prior};
  }
};

/// Which moves a kernel makes. All but the threshold leave the target at temperature 1 invariant.
struct Moves {
  std::shared_ptr<const Focus> focus = std::make_shared<Focus>();
  /// Proposals at each temperature between two rounds of swaps.
  int steps_per_rung = 8;
  /// The share of proposals that are not uniform edits. With a screen they add or remove one of the
  /// triangles whole, with latent values they are leaps, and otherwise they come from
  /// Walker::propose_nearby.
  double special_share = 0;
  std::vector<VariableSet> triangles{};
  std::shared_ptr<const Leaps> leaps{};
  /// The share of proposals, besides those, that merge or split one of the guide's sets.
  double guided_share = 0;
  std::shared_ptr<const Guide> guide = std::make_shared<Guide>();
  /// Whether the score's probes screen the edits.
  bool screens = false;
  /// About what one more edge or term adds to the log prior.
  double log_prior_odds = 0;
  /// Above temperature 1, a log penalty of up to this much for each edge and for each term. Large
  /// cliques that form by chance while a decomposable model is hot would block better ones.
  double edge_penalty = 0;
  double term_penalty = 0;
  /// For warm-up only, since it changes the target: what a screened edit must gain for each edge or
  /// term that it adds.
  double threshold = 0;
};

/// Makes Metropolis-Hastings steps for the replicas of one chain, and remembers what it rated.
class Kernel {
 public:
  /// Its memory takes up to about `bytes`.
  Kernel(const Target& target, std::size_t bytes, std::size_t tally_slots = 0);

  [[nodiscard]] const Moves& moves() const { return moves_; }
  void set_moves(Moves moves);
  /// Forgets all ratings. Replicas must then be rated again, and drop their probes.
  void set_target(const Target& target);

  /// Makes proposals until one is accepted, `count` are made or a stop is requested. Returns how
  /// many it made.
  int advance(Replica& replica, double coldness, int count, Random& random, RungCounts& counts,
              const std::stop_token& stop);

  [[nodiscard]] EditTally& tally() { return tally_; }
  /// How many ratings and estimates could not be recalled.
  [[nodiscard]] std::int64_t ratings() const { return ratings_.misses; }
  [[nodiscard]] std::int64_t estimates() const { return estimates_.misses; }

 private:
  /// Values by key, one slot each, so that a familiar proposal costs one look-up.
  template <class Value>
  struct Memory {
    struct Slot {
      std::uint64_t key = ~std::uint64_t{0};
      Value value{};
    };

    template <class Compute>
    Value recall(std::uint64_t key, Compute compute);

    std::vector<Slot> slots;
    std::size_t most_slots = 0;
    std::int64_t misses = 0;
  };
  struct Step {
    Replica& replica;
    double coldness;
    Random& random;
    RungCounts& counts;
  };

  bool try_edit(const Step& step, int edit, double hastings = 1, double log_ratio_so_far = 0);
  [[nodiscard]] double log_ratio(const Step& step, int edit, const Rating& proposed) const;
  template <class Proposal>
  bool try_screened(const Step& step, const Proposal& proposal);
  bool try_screened_edit(const Step& step, int edit);
  bool try_jump(const Step& step, int edit);
  bool try_leap(const Step& step);
  bool try_special(const Step& step);
  bool try_single(const Step& step, int edit);
  void update_latent(const Step& step);
  bool try_merge(const Step& step, const std::vector<VariableSet>& sets);
  bool try_nearby(const Step& step);
  Rating rate(Replica& replica, int edit);
  Probe& probe_of(Replica& replica);
  template <class Proposal>
  std::optional<double> hold_neighbour(Replica& replica, const Proposal& proposal);

  Target target_;
  std::size_t bytes_;
  Moves moves_;
  EditTally tally_;
  bool remembers_ratings_ = true;
  Memory<Rating> ratings_;
  Memory<std::optional<double>> estimates_;
  // Holds the proposed model, and changes places with the replica's if that is accepted.
  std::unique_ptr<Probe> spare_;
  std::optional<std::uint64_t> spare_key_;
  // The replicas' are its siblings.
  std::unique_ptr<Latent> first_latent_;
  // Where a leap would land.
  std::unique_ptr<Walker> landing_;
};

}  // namespace primejump
