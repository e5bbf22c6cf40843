#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "joint/directions.hpp"
#include "joint/joint_model.hpp"

namespace primejump {

/// The parameters of one model, held as the log means of the cells.
///
/// A jump adds or removes steps along the directions that the larger model has and the smaller
/// lacks. Those are orthogonal to the smaller model, so its margins stay fitted, and each step is
/// proposed from about its exact distribution given the rest.
class JointState final : public Latent {
 public:
  /// The model must outlive this.
  JointState(const JointModel& model, std::shared_ptr<Directions> directions);

  [[nodiscard]] std::unique_ptr<Latent> sibling() const override {
    return std::make_unique<JointState>(*model_, directions_);
  }
  void update(const Walker& walker, double coldness, Random& random) override;
  Jump jump(Walker& walker, int edit, double needed, Random& random) override;
  Jump leap(const Walker& walker, std::uint64_t key,
            const std::function<const Walker&()>& destination, double needed,
            Random& random) override;
  [[nodiscard]] double log_tempered(double coldness) const override;
  /// The log probability of each cell.
  [[nodiscard]] std::vector<double> values() const override;
  /// The log odds of a case's being unobserved, or else the log likelihood.
  [[nodiscard]] double monitored() const override;

 private:
  void start(const Walker& walker, Random& random);
  void normalise(CellValues& logs) const;
  void augment(Random& random);
  void redraw_margin(const VariableSet& margin, Random& random);
  void move_cell(const Walker& walker, Random& random);
  [[nodiscard]] std::span<const double> table(const Directions::Jump& jump,
                                              std::size_t index) const;
  /// Both change the trial means, and return their part of the log acceptance ratio. A removal
  /// gives up as soon as that cannot reach `needed`.
  [[nodiscard]] double add_steps(const Directions::Jump& jump, Random& random);
  [[nodiscard]] double remove_steps(const Directions::Jump& jump, double needed);
  Jump conclude(bool accepted, std::uint64_t key);

  const JointModel* model_;
  std::shared_ptr<Directions> directions_;
  double augment_rate_;
  // Of the model that the means belong to.
  std::optional<std::uint64_t> key_;
  double coldness_ = 1;
  CellValues log_means_;
  CellValues counts_;
  double log_unseen_exposure_ = 0;

  mutable CellValues trial_;
  CellValues scratch_;
  std::vector<double> steps_;
  struct MarginCell {
    double count = 0;
    double largest = Observations::log_nothing;
    double sum = 0;
    double shift = 0;
  };
  std::vector<MarginCell> margin_;
};

}  // namespace primejump
