#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include <primejump/samplers/kernel.hpp>

namespace primejump {

/// The likeliest models of the warm-up. They share most of their components, so scoring
/// all of them on a completed table is cheap, and then a Gibbs step among them costs next to
/// nothing. It crosses between modes at once, and leaves only the imputations' noise in the
/// estimates.
class FamiliarModels {
 public:
  /// Takes as many of the first models as can be scored for about this cost.
  void choose(std::span<const Model> models, const Target& reference, double budget);

  /// After a change of table.
  void forget_scores() { cumulative_.clear(); }
  /// If the replica is at one of the models, draws one from their posterior. Returns the work done.
  double redraw(Replica& replica, const CachedScore& score, Random& random);

 private:
  struct Member {
    std::unique_ptr<Walker> walker;
    Rating rating;
    /// Indices of components, each with its power in the evidence.
    std::vector<std::pair<int, int>> parts{};
  };

  void score_all(const CachedScore& score);

  std::vector<Member> members_;
  std::unordered_set<std::uint64_t> keys_;
  std::vector<Component> components_;
  double cost_ = 0;
  std::vector<double> cumulative_;
};

}  // namespace primejump
