#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/parameters/predict.hpp>

namespace primejump {

/// One way to fill the blanks of some rows. Rows without a blank, or without a case, are left out.
struct Imputation {
  /// In increasing order. A row comes several times if its cases were filled differently.
  std::vector<std::size_t> rows{};
  /// The cases of each.
  std::vector<double> counts{};
  /// The levels of each, by variable.
  std::vector<std::vector<Table::Level>> levels{};
};

/// Throws what impute() would throw about the settings and the count, before a search is spent.
void check_imputations(const Analysis& analysis, int count);

/// The rows of the analysis's data file. Throws InputError.
[[nodiscard]] RowFile read_own_rows(const Analysis& analysis);

/// Proper multiple imputations: each comes from its own posterior draw of the model and its
/// parameters. The rows need a column for every variable, and whole counts. `result` is a search of
/// this analysis. Nothing if it is stopped. Throws InputError.
[[nodiscard]] std::optional<std::vector<Imputation>> impute(const Analysis& analysis,
                                                            const Result& result,
                                                            const NewRows& rows, int count,
                                                            const std::stop_token& stop = {});

/// The long format of R's mice: the file's rows with their gaps as NA, and then once for each
/// imputation, led by the columns `.imp` and `.id`.
[[nodiscard]] std::string imputations_csv(const Table& table, const RowFile& file,
                                          std::span<const Imputation> imputations);

}  // namespace primejump
