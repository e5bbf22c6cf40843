#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include <primejump/samplers/kernel.hpp>

namespace primejump {

/// A rung below a chain's first, for a posterior that the chain's own target only resembles. The
/// ladder does the exploring, and the follower's models are the draws.
class Follower {
 public:
  Follower() = default;
  Follower(const Follower&) = delete;
  Follower(Follower&&) = delete;
  Follower& operator=(const Follower&) = delete;
  Follower& operator=(Follower&&) = delete;
  virtual ~Follower() = default;

  /// At the start of a round, which is the only time when it may adapt.
  virtual void retune(const Moves& moves, std::int64_t scan_steps) = 0;
  /// After each scan. It may exchange models with the first rung, and must leave the product of the
  /// two targets invariant.
  virtual void follow(Replica& first, Random& random, const std::stop_token& stop) = 0;

  [[nodiscard]] virtual const Replica& replica() const = 0;
  /// As for a Latent.
  [[nodiscard]] virtual std::vector<double> values() const = 0;
  [[nodiscard]] virtual double monitored() const = 0;
  /// Its work so far, in the units of Score::cost.
  [[nodiscard]] virtual double cost() const = 0;
};

}  // namespace primejump
