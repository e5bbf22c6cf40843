#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// Values that a chain carries beside one model, such as its parameters, in place of integrating
/// them out. The target's score then holds only what depends on the model alone, and is never
/// tempered.
class Latent {
 public:
  enum class Jump { accepted, rejected, oversized };

  Latent() = default;
  Latent(const Latent&) = delete;
  Latent(Latent&&) = delete;
  Latent& operator=(const Latent&) = delete;
  Latent& operator=(Latent&&) = delete;
  virtual ~Latent() = default;

  /// Another for the same chain, which has yet to meet a model.
  [[nodiscard]] virtual std::unique_ptr<Latent> sibling() const = 0;

  /// Comes before each jump, and leaves the values' distribution given the model and the coldness
  /// invariant. If the walker has moved without a jump, the values start afresh.
  virtual void update(const Walker& walker, double coldness, Random& random) = 0;

  /// Proposes values for the model that the edit leads to, and takes them if their part of the log
  /// acceptance ratio exceeds `needed`. The walker is left where it was.
  virtual Jump jump(Walker& walker, int edit, double needed, Random& random) = 0;
  /// The same for any other model, which is given by its key and is dear to ask for.
  virtual Jump leap(const Walker& walker, std::uint64_t key,
                    const std::function<const Walker&()>& destination, double needed,
                    Random& random) = 0;

  /// The part of the log density at this coldness that depends on the coldness.
  [[nodiscard]] virtual double log_tempered(double coldness) const = 0;

  /// What is kept of a draw.
  [[nodiscard]] virtual std::vector<double> values() const = 0;
  /// The number by which their mixing is judged.
  [[nodiscard]] virtual double monitored() const = 0;
};

/// What the chains of a run share about their latent values.
class LatentModel {
 public:
  struct Traits {
    /// Of an update and a jump, in the units of Score::cost.
    double step_cost = 1;
    /// What makes up for the cost of a change of temperature.
    int steps_per_rung = 8;
    /// The temperature beyond which too little of the data is left.
    double hottest = 1;
  };

  LatentModel() = default;
  LatentModel(const LatentModel&) = delete;
  LatentModel(LatentModel&&) = delete;
  LatentModel& operator=(const LatentModel&) = delete;
  LatentModel& operator=(LatentModel&&) = delete;
  virtual ~LatentModel() = default;

  /// It and its siblings may cache about `bytes` between them.
  [[nodiscard]] virtual std::unique_ptr<Latent> make_latent(std::size_t bytes) const = 0;
  [[nodiscard]] virtual Traits traits() const = 0;
};

}  // namespace primejump
