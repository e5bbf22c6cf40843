#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <primejump/graphs/ties.hpp>

#include "loglinear/design.hpp"
#include "loglinear/margins.hpp"
#include "parameters/marginaliser.hpp"

namespace primejump {

/// The distribution of a prime component given its separator with those before it. A model's
/// distribution is the product of its pieces, and under the conjugate prior they are independent.
/// So its parameters are the sums of theirs, which differ from those of the components' margins.
struct ModelPiece {
  Component component;
  VariableSet separator{};

  /// Also of a saturated one.
  [[nodiscard]] std::vector<VariableSet> generators() const;
  auto operator<=>(const ModelPiece&) const = default;
};

[[nodiscard]] std::vector<ModelPiece> pieces_of(const Model& model, const Ties& ties = {});

/// Values of the parameters of one piece, the intercept first.
struct PieceValues {
  std::vector<VariableSet> generators;
  /// Of each parameter.
  std::vector<std::uint64_t> keys{};
  /// A row for each draw, or one for them all.
  std::vector<double> rows{};
  /// Empty unless they have a closed form.
  std::vector<double> means{};
  std::vector<double> variances{};
};

/// Turns the parameters of a component's margin into those of its piece.
class PieceConverter {
 public:
  /// The design is that of the piece's generators, and must outlive this. Throws InputError if it
  /// is too wide.
  PieceConverter(const ModelPiece& piece, const Design& design, const Margins& margins);

  /// Adds a row. The intercept that it is given does not matter.
  void add(std::span<const double> parameters);
  /// Quicker where the intercept already makes the probabilities add up to 1.
  void add_normalised(std::span<const double> parameters);
  [[nodiscard]] PieceValues finish() && { return std::move(values_); }

 private:
  const Design* design_;
  VariableSet separator_;
  std::vector<Factor> masks_;
  // Made when they are first needed.
  std::optional<Factoring> factoring_;
  std::optional<Marginaliser> marginaliser_;
  std::vector<int> separator_shape_;
  std::vector<int> separator_numbers_;
  std::vector<double> margin_;
  PieceValues values_;
};

/// What is thrown for a model whose junction tree is too large.
[[noreturn]] void refuse_wide_model();

}  // namespace primejump
