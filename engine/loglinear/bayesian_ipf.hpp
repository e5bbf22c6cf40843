#pragma once

#include <span>
#include <vector>

#include <primejump/graphs/cover.hpp>
#include <primejump/samplers/random.hpp>

#include "loglinear/grid.hpp"
#include "loglinear/identification.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The Gibbs sampler of the conjugate distribution: each generator's margin in turn is replaced by
/// independent gamma variates. Parameters are those of the design, without the intercept. It works
/// on a junction tree, which has the joint table as its only clique where that is cheaper.
/// Impossible cells get no weight, and a sweep leaves the unidentified parameters at 0.
class BayesianIpf {
 public:
  /// Rough times in microseconds.
  struct Costs {
    double sweep = 0;
    double log_total = 0;
  };

  BayesianIpf(const Design& design, const Margins& margins);

  /// Infinite if the design is too wide to sample.
  [[nodiscard]] static Costs costs(const Design& design, const Margins& margins);

  /// Replaces the parameters by the next state.
  void sweep(std::span<double> parameters, Random& random);

  /// The log of the sum over the possible cells of exp(the linear predictor).
  [[nodiscard]] double log_total(std::span<const double> parameters);

  [[nodiscard]] const Identification& identification() const { return identification_; }

  struct Generator {
    VariableSet variables;
    std::vector<int> shape;
    /// By cell of its margin: the count, the number of the parameter (-1 for the intercept), and
    /// the gamma variate of the last sweep.
    std::vector<double> counts;
    std::vector<int> parameters{};
    std::vector<double> drawn{};
    bool has_drawn_logs = true;
    /// Its clique's cells, those of one margin cell together.
    std::vector<int> cells{};

    [[nodiscard]] std::vector<double> log_drawn() const;
  };

  /// It must be one of the design's generators.
  [[nodiscard]] const Generator& generator(const VariableSet& variables) const;

 private:
  // The log means are the state. The means follow them by multiplication, which saves an
  // exponential per cell and update, and are `exp(log_scale)` times too small.
  struct Table {
    std::vector<double> log_means;
    std::vector<double> means;
    double log_scale = 0;
    // How far any mean can have been scaled since they were last worked out, on the log scale.
    double drift = 0;

    void refresh();
    /// Redraws a margin with one logarithm a cell, where its counts and means are not tiny.
    bool redraw_quickly(Generator& generator, std::span<double> shifts, Random& random);
    void sum(std::span<const int> cells, std::span<double> log_sums);
    void shift(std::span<const int> cells, std::span<const double> shifts);
  };
  struct Clique {
    Grid grid;
    Table table{};
    std::vector<int> impossible{};
    std::vector<int> children{};
    std::vector<int> generators{};
    /// The parameters that are entered here, each with its cell.
    std::vector<std::pair<int, int>> parameters{};
    /// The last log margin that crossed the separator with the parent, and the cells on both sides.
    std::vector<double> message{};
    std::vector<int> own_cells{};
    std::vector<int> parent_cells{};
  };

  void add_generator(const Design& design, const Margins& margins, const VariableSet& variables,
                     std::vector<bool>& is_entered);
  void collect(std::span<const double> parameters);
  void visit(Clique& clique, std::span<double> parameters, Random& random);
  void send(Table& from, std::span<const int> from_cells, Table& to, std::span<const int> to_cells,
            std::vector<double>& message);

  Identification identification_;
  // Each comes before its parent.
  std::vector<Clique> cliques_;
  std::vector<Generator> generators_;
  std::vector<double> shifts_;
};

}  // namespace primejump
