#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/io/analysis.hpp>
#include <primejump/parameters/average.hpp>

namespace primejump {

/// Rows to predict, coded as the analysis's table is.
struct NewRows {
  static constexpr Table::Level blank = Holes::missing;

  /// Without any, each row gets the probability of all that it gives.
  VariableSet targets{};
  VariableSet given{};
  /// By variable. Empty for one that the rows lack, which a given variable may not be.
  std::vector<std::vector<Table::Level>> columns{};
  /// The cases that each row stands for in the score.
  std::vector<double> counts{};
};

/// The same, with what the file had.
struct RowFile {
  NewRows rows;
  /// As CSV, without line ends. Any header comes first.
  std::vector<std::string> lines{};
  std::vector<std::string> notes{};
};

/// Keeping them keeps the output in line with the file.
enum class EmptyRows { keep, skip };

/// Without `given`, every other variable in the file is given, and a column that the analysis's
/// data lack is an error. Throws InputError, also for an unknown level.
[[nodiscard]] RowFile read_new_rows(const Analysis& analysis, const std::filesystem::path& file,
                                    const std::vector<std::string>& targets,
                                    const std::optional<std::vector<std::string>>& given = {},
                                    EmptyRows empty_rows = EmptyRows::keep);

struct Predictions {
  /// The levels of the targets, in each of their cells.
  std::vector<std::vector<int>> cells{};
  /// By row, and within it by cell. NaN for a row without cases in an impossible cell.
  std::vector<double> probabilities{};
  /// By row: the log probability of what it has of the targets, if it has any.
  std::vector<std::optional<double>> log_scores{};
  /// Their sum over the cases, and the number of those.
  double log_score = 0;
  double scored_cases = 0;
  /// How many models were averaged.
  int model_count = 0;
  /// Whether a row's given values also tell on the weights of the models.
  bool is_pooled = false;
};

/// The posterior predictive probabilities of the targets. Nothing if it is stopped. Throws
/// InputError.
[[nodiscard]] std::optional<Predictions> predict(const Analysis& analysis,
                                                 std::span<const WeightedModel> models,
                                                 const NewRows& rows,
                                                 const std::stop_token& stop = {});

/// The same from a search of this analysis. A table with missing values or unobserved cells needs
/// this one to average over models, since their weights alone do not fix the predictions.
[[nodiscard]] std::optional<Predictions> predict(const Analysis& analysis, const Result& result,
                                                 const NewRows& rows,
                                                 const std::stop_token& stop = {});

/// Throws what predict() would throw about the settings and the rows, before a search is spent.
void check(const Analysis& analysis, const NewRows& rows);

/// The models that a run of this analysis saved in a directory. Throws InputError.
[[nodiscard]] std::vector<WeightedModel> saved_models(const Analysis& analysis,
                                                      const std::filesystem::path& directory);

/// The file's rows in their order, each followed by its predictions.
[[nodiscard]] std::string predictions_csv(const Table& table, const RowFile& file,
                                          const Predictions& predictions);
[[nodiscard]] std::string to_json(const Table& table, const NewRows& rows,
                                  const Predictions& predictions);
/// The models and the held-out score, in a line or two.
[[nodiscard]] std::string describe(const Predictions& predictions);

}  // namespace primejump
