#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/parameters/parameter_table.hpp>
#include <primejump/prior/resolve_prior.hpp>

namespace primejump {

/// The prior of one baseline-coded parameter of a model.
struct PriorParameter {
  CellPattern levels;
  /// Its hyperparameter: the prior count in the marginal cell with these levels.
  double s = 0;
  /// The other variables that it shares a term with, which it takes at their baselines.
  VariableSet conditional_on{};
  /// Unset where structural zeros keep it from being worked out.
  std::optional<Marginal> value{};
  /// Otherwise its figures come from simulation.
  bool is_exact = false;
  /// Of the exponential, which is an odds or an odds ratio. Infinite exactly where the moment does
  /// not exist; unset where that is not known, or where it is finite but beyond a double.
  std::optional<double> odds_ratio_mean{};
  std::optional<double> odds_ratio_variance{};
};

/// The Dirichlet parameters of one margin, its lowest-numbered variable changing fastest.
struct DirichletMargin {
  VariableSet variables;
  std::vector<double> counts;
};

struct HyperDirichlet {
  std::vector<DirichletMargin> cliques{};
  /// With multiplicity.
  std::vector<DirichletMargin> separators{};
};

struct PriorDescription {
  ResolvedPrior prior;
  Model model;
  /// By order, and then by term.
  std::vector<PriorParameter> parameters{};
  /// Set for a decomposable model.
  std::optional<HyperDirichlet> hyper_dirichlet{};
  std::vector<std::string> warnings{};
  bool interrupted = false;
};

struct DescribeOptions {
  std::uint64_t seed = 1;
  /// 0 uses every core.
  int threads = 0;
  std::stop_token stop{};
};

/// What a prior says of a model's parameters. Without a model, it takes the smallest that has the
/// terms which the prior speaks of. Throws InputError for a model that is too large.
[[nodiscard]] PriorDescription describe_prior(const ResolvedPrior& prior, const Table& data,
                                              const std::optional<Model>& model = {},
                                              const DescribeOptions& options = {});

}  // namespace primejump
