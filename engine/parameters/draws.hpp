#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "loglinear/design.hpp"
#include "loglinear/margins.hpp"
#include "parameters/prime_piece.hpp"

namespace primejump {

/// Weighted draws of baseline-coded parameters, from one model or from many.
struct ParameterDraws {
  /// What the draws of one model from one table have in common.
  struct Family {
    /// After them come the variables of each mask.
    std::vector<VariableSet> generators;
    /// Its parameters in `design`, sorted. The first is the intercept, which is the log probability
    /// of the baseline cell.
    std::vector<int> numbers{};
    /// The moments of the part of each that has a closed form: all of it, in a decomposable model.
    std::vector<double> means{};
    std::vector<double> variances{};
    /// Only with impossible cells: the model, which can lack terms that it has in effect, and after
    /// keep_identified, whether each parameter is fixed at 0.
    std::optional<Model> model{};
    std::vector<bool> is_dropped{};
  };
  struct Draw {
    int family = 0;
    int chain = 0;
    /// As it was requested.
    int position = 0;
    double weight = 1;
    /// In the order of the family's numbers.
    std::vector<double> values{};
    /// The part of each value that has no closed form. Empty if there is none.
    std::vector<double> simulated{};
  };

  /// The design refers to them.
  std::shared_ptr<const std::vector<int>> levels;
  /// Has the terms of every family.
  Design design{};
  /// The impossible cells, if there are any, and the log factors that rule them out.
  std::shared_ptr<const Support> support{};
  std::vector<Factor> masks{};
  std::vector<Family> families{};
  /// In order of position.
  std::vector<Draw> draws{};

  [[nodiscard]] Factoring factoring(int family) const {
    return {families[family].generators, design, families[family].numbers, masks};
  }
};

/// One draw to be made from the conjugate distribution of a model and a table.
struct DrawRequest {
  /// Both must outlive the plan.
  const Model* model = nullptr;
  const Margins* margins = nullptr;
  int chain = 0;
  int position = 0;
  double weight = 1;
};

/// A piece, and how many draws of it are wanted.
struct PieceOrder {
  const ModelPiece& piece;
  const Margins& margins;
  int count;
  /// The share of all the weight that those draws have.
  double share;
  /// A number of its own, for its random stream.
  std::uint64_t stream;
};

/// Gives no rows if it was stopped. It is called from several threads.
using PieceMaker = std::function<PieceValues(const PieceOrder&)>;

/// Draws from the conjugate distribution.
[[nodiscard]] PieceMaker conjugate_draws(std::uint64_t seed, Purpose purpose, ChainEffort effort);

/// Gathers requests, so that a piece which many of them share is set up once.
class DrawPlan {
 public:
  /// The draws of one piece come from chains of at most this many.
  static constexpr int longest_chain = 1000;

  /// False, and nothing is added, if the model is too large to draw or has more than this many
  /// parameters, counted by piece.
  bool add(const DrawRequest& request, double most_parameters);

  [[nodiscard]] int size() const { return static_cast<int>(requests_.size()); }
  [[nodiscard]] int family_count() const { return static_cast<int>(families_.size()); }
  /// Of conjugate_draws in rough microseconds, and the part of that which goes on setting up.
  [[nodiscard]] double cost() const { return setup_cost_ + repeated_cost_; }
  [[nodiscard]] double setup_cost() const { return setup_cost_; }
  /// How many numbers the draws will hold.
  [[nodiscard]] double value_count() const { return value_count_; }

  /// In parallel. After a stop, only some of the earliest requests have their draws.
  [[nodiscard]] ParameterDraws run(const PieceMaker& make, const std::stop_token& stop) const;

 private:
  struct Shared {
    const ModelPiece* piece;
    const Margins* margins;
    PieceCost cost;
  };
  struct Family {
    const Model* model = nullptr;
    std::vector<int> pieces{};
    PieceCost cost{};
  };
  class Assembly;

  [[nodiscard]] Family lay_out(const DrawRequest& request);

  std::map<std::pair<const Margins*, ModelPiece>, int> piece_numbers_;
  std::vector<Shared> pieces_;
  std::map<std::pair<const Margins*, Model>, int> family_numbers_;
  std::vector<Family> families_;
  // Each with its family.
  std::vector<std::pair<DrawRequest, int>> requests_;
  double setup_cost_ = 0;
  double repeated_cost_ = 0;
  double value_count_ = 0;
};

struct DrawOptions {
  /// 0 chooses: 4,000, or fewer for a model with thousands of parameters.
  int draws = 0;
  std::uint64_t seed = 1;
  Purpose purpose = Purpose::parameters;
  /// What all the chains together may spend on mixing, in rough microseconds.
  double most_work = 2e7;
  std::stop_token stop{};
};

/// Draws of one model's parameters from the conjugate distribution of a table: the posterior or the
/// prior. There are none if it is stopped. Throws InputError for a model that is too large.
[[nodiscard]] ParameterDraws draw_parameters(const Model& model, const Margins& margins,
                                             const DrawOptions& options = {});

}  // namespace primejump
