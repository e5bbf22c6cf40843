#pragma once

#include <span>
#include <vector>

#include <primejump/samplers/random.hpp>

#include "loglinear/grid.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The Gibbs sampler of the conjugate distribution: each generator's margin in turn is replaced by
/// independent gamma variates. Parameters are those of the design, without the intercept.
class BayesianIpf {
 public:
  BayesianIpf(const Design& design, const Margins& margins);

  /// Replaces the parameters by the next state.
  void sweep(std::span<double> parameters, Random& random);

  /// Sets the log means of the joint table.
  void fill_log_means(std::span<const double> parameters, std::span<double> log_means) const;

 private:
  struct Generator {
    std::vector<double> shapes;
    /// The table's cells, those of one margin cell together.
    std::vector<int> cells{};
  };

  void refresh_means();
  void redraw(const Generator& generator, Random& random);

  Grid grid_;
  std::vector<int> parameter_cells_;
  std::vector<Generator> generators_;
  // The log means are the state. The means follow them by multiplication, which saves an
  // exponential per cell and generator, and are `exp(log_scale_)` times too small.
  std::vector<double> log_means_;
  std::vector<double> means_;
  double log_scale_ = 0;
  // How far any mean can have been scaled since the last refresh, on the log scale.
  double drift_ = 0;
};

}  // namespace primejump
