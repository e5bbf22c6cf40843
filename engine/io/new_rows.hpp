#pragma once

#include <optional>
#include <string>
#include <vector>

#include <primejump/parameters/predict.hpp>

#include "table/sheet.hpp"

namespace primejump {

/// Null if the sheet has no such column.
[[nodiscard]] const SheetColumn* column_called(const Sheet& sheet, const std::string& name);

/// The part of read_new_rows that follows the reading, for a sheet whose missing values are marked.
/// `data_columns` names the columns of data that came from memory. Throws InputError.
[[nodiscard]] NewRows code_new_rows(const Analysis& analysis, const Sheet& sheet,
                                    const std::vector<std::string>& targets,
                                    const std::optional<std::vector<std::string>>& given,
                                    Notes& notes, std::vector<std::string> data_columns = {});

}  // namespace primejump
