#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <primejump/graphs/variable_set.hpp>

#include "numerics/key_index.hpp"

namespace primejump {

/// A variable at a level above its baseline.
struct AtLevel {
  int variable = 0;
  int level = 0;

  /// Sums of these name a parameter in every design that has it.
  [[nodiscard]] std::uint64_t key() const { return mix_bits(variable) * level; }
};

/// The terms and baseline-coded parameters of a generating class. It stands in for the design
/// matrix, which is never formed. One object serves many classes without allocating.
class Design {
 public:
  struct Term {
    VariableSet variables;
    /// 1 minus the sum over the terms that strictly contain this one. In a decomposable class:
    /// 1 for a clique, minus the multiplicity for a separator, otherwise 0.
    int counting_number = 1;
    bool is_generator = true;
    int first_parameter = 0;
    int parameter_count = 1;
  };

  /// Its statistic is 1 in the cells that have its settings: those of its parent, and `last`.
  struct Parameter {
    std::uint64_t key = 0;
    int term = 0;
    int parent = 0;
    AtLevel last{};
  };

  static constexpr int no_limit = 1 << 30;

  /// `levels` is indexed by variable, and must outlive this. False, leaving the design unusable,
  /// if there are more than `most_parameters`.
  bool assign(std::span<const VariableSet> generators, std::span<const int> levels,
              int most_parameters = no_limit);

  [[nodiscard]] std::span<const int> levels() const { return levels_; }
  [[nodiscard]] const VariableSet& variables() const { return variables_; }
  [[nodiscard]] std::span<const VariableSet> generators() const { return generators_; }
  /// Of the joint table of its variables.
  [[nodiscard]] double cell_count() const { return cell_count_; }
  /// The empty term first, and each term after its subsets.
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }
  /// The intercept first, and each parameter after its parent.
  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }
  [[nodiscard]] int parameter_count() const { return static_cast<int>(parameters_.size()); }
  /// The number of the parameter with this key, or KeyIndex::absent.
  [[nodiscard]] int find(std::uint64_t key) const { return index_.find(key); }

 private:
  /// A term, and what is left of it without one variable.
  struct Face {
    int term = 0;
    int face = 0;
    /// The one before it that lacks the same variable.
    int previous = -1;
  };

  int add_term(const VariableSet& variables, std::uint64_t key);
  void count_terms();

  std::span<const int> levels_;
  int most_parameters_ = no_limit;
  VariableSet variables_;
  std::vector<VariableSet> generators_;
  double cell_count_ = 1;
  std::vector<Term> terms_;
  std::vector<Parameter> parameters_;
  KeyIndex index_;
  std::vector<Face> faces_;
  // By variable; all -1 between calls.
  std::vector<int> last_face_;
  std::vector<int> pending_;
};

/// log I in the fast grade for `total` spread evenly over the cells, in closed form.
[[nodiscard]] double log_uniform_constant(const Design& design, double total);

/// What one term with its margin of this shape adds to that.
[[nodiscard]] double log_uniform_share(std::span<const int> shape, double total);

}  // namespace primejump
