#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include <primejump/samplers/follower.hpp>

#include "imputation/familiar_models.hpp"
#include "imputation/model_pool.hpp"
#include "imputation/surrogate.hpp"

namespace primejump {

/// Samples a model and the missing values together, in proportion to the model's prior times its
/// evidence on the completed table. Every move is accepted under that one score. The ladder that it
/// follows runs on a fixed completion, whose scores can be cached.
class ImputingFollower final : public Follower {
 public:
  /// `reference` is the ladder's target, whose score is the conjugate one of this completion. What
  /// it points to, and the pool, must outlive this.
  ImputingFollower(const Target& reference, Completion completion, ModelPool& pool,
                   const Model& start, std::size_t bytes);

  void retune(const Moves& moves, std::int64_t scan_steps) override;
  void follow(Replica& first, Random& random, const std::stop_token& stop) override;

  [[nodiscard]] const Replica& replica() const override { return replica_; }
  [[nodiscard]] std::vector<double> values() const override { return completion_.values(); }
  [[nodiscard]] double monitored() const override { return replica_.rating.log_evidence; }
  [[nodiscard]] double cost() const override { return cost_; }

 private:
  /// The target given one completion.
  struct Given {
    Given(const Target& reference, const ConjugateOptions& options, const Completion& completion);

    ConjugateScore score;
    CachedScore cache;
    Target target;
  };
  /// One of the dear moves, which gets a share of the work.
  struct Slot {
    void (ImputingFollower::*move)(Replica&, Random&) = nullptr;
    /// Beside the work of a scan.
    double share = 0;
    double chance = 0;
    double tries = 0;
    double cost = 0;
  };
  /// Values that were imputed under one model hold the chain back from another, by about this many
  /// nats, through the gaps in these variables.
  struct Barrier {
    double height = 0;
    VariableSet variables{};
  };

  void reimpute(Replica& first, Random& random);
  void swap_models(Replica& first, Random& random);
  void swap_slowly(Replica& first, Random& random);
  void edit_slowly(Replica& first, Random& random);

  [[nodiscard]] Barrier barrier_to(const Model& other) const;
  [[nodiscard]] double renewal_cost(const Model& model) const;
  [[nodiscard]] Rating rate_on_reference();
  /// Goes to a model while refilling gaps under blends of the two, if that is accepted.
  /// `log_ratio` is the rest of the acceptance ratio.
  bool try_passage(const Model& other, int scans, const Surrogate::Scan& scan, double log_ratio,
                   Random& random);
  bool try_crossing(const Model& other, const Barrier& barrier, double log_ratio, Random& random);

  Target reference_;
  FittedComponents fits_;
  Completion completion_;
  std::unique_ptr<Given> given_;
  Kernel kernel_;
  Replica replica_;
  // The same model, or the last one that was rated, on the reference.
  std::unique_ptr<Walker> shadow_;
  ModelPool* pool_;
  ModelPool::Tally* tally_;
  FamiliarModels familiar_;
  std::vector<double> missing_shares_;
  std::array<Slot, 4> slots_;
  int steps_ = 0;
  double scan_cost_ = 0;
  double cost_ = 0;
  // Of the sites that one imputation refills, and how those imputations have fared.
  double share_ = 1;
  int imputations_ = 0;
  int accepted_ = 0;
};

}  // namespace primejump
