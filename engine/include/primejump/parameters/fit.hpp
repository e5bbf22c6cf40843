#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/io/analysis.hpp>
#include <primejump/io/output_files.hpp>
#include <primejump/parameters/parameter_table.hpp>

namespace primejump {

/// At the maximum-likelihood estimate, or at its limit where it does not exist.
struct GoodnessOfFit {
  double deviance = 0;
  double pearson = 0;
  /// Nominal: the possible cells, less one, less the identified parameters.
  double df = 0;
  int parameter_count = 0;
  /// Of the deviance, by chi-square. Unset if there are no degrees of freedom.
  std::optional<double> p_value{};
  bool mle_exists = true;
};

struct FittedCell {
  /// Of each of the margin's variables.
  std::vector<int> levels;
  double observed = 0;
  /// These three are at the maximum-likelihood estimate.
  double expected = 0;
  double pearson_residual = 0;
  double deviance_residual = 0;
  /// Under the posterior.
  Marginal probability{};
};

/// The deviance of the data from drawn probabilities, against that of data simulated from them.
struct PredictiveCheck {
  /// The mean of each.
  double observed = 0;
  double replicated = 0;
  /// How often the simulated deviance is the larger.
  double p_value = 0;
  int replications = 0;
};

struct FittedMargin {
  VariableSet variables;
  /// If they are too many, the fullest.
  std::vector<FittedCell> cells{};
  double unlisted_cells = 0;
  std::optional<PredictiveCheck> check{};
  bool is_requested = false;
};

/// Levels are numbered as in `parameters.variables`.
struct ModelFit {
  Model model;
  ParameterTable parameters{};
  GoodnessOfFit fit{};
  /// The joint table, which has a check unless it is very large.
  FittedMargin table{};
  /// Those that were requested, those that stand in for the joint table's check, and the
  /// generators.
  std::vector<FittedMargin> margins{};
  std::vector<std::string> warnings{};
  /// Whether the table has missing values or unobserved cells. A statistic that they leave
  /// undefined is NaN, and the notes say why.
  bool hides_cases = false;
  std::vector<std::string> notes{};
  std::optional<Population> population{};

  [[nodiscard]] std::string summary() const;
};

/// The parameters and fit of a model in either notation, with the fitted probabilities of further
/// margins. Nothing if it is stopped. Throws InputError.
[[nodiscard]] std::optional<ModelFit> fit_model(const Analysis& analysis, const std::string& model,
                                                const NamedTerms& margins = {},
                                                const std::stop_token& stop = {});

[[nodiscard]] std::string to_json(const Table& table, const ModelFit& fit);

/// Saves fit.json and the CSV files. Throws InputError if other files are in the way.
[[nodiscard]] OutputFiles::Saved save(const Analysis& analysis, const ModelFit& fit,
                                      const std::filesystem::path& directory,
                                      OutputFiles::Overwrite overwrite);

}  // namespace primejump
