#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <primejump/table/table.hpp>

namespace primejump {

enum class Missing { integrate, drop };

/// The `data` section of a config, but for the file.
struct ReadOptions {
  /// Unset: a column called count, freq, frequency or n; without one, a row is a case.
  /// Empty: a row is a case, whatever the columns are called.
  std::optional<std::string> count{};
  /// Unset: all other columns.
  std::optional<std::vector<std::string>> variables{};
  /// Sets a variable's order, baseline and unseen levels.
  std::map<std::string, std::vector<std::string>> levels{};
  std::vector<std::string> missing_codes{"", "NA"};
  /// A variable listed here has these codes as well as `missing_codes`.
  std::map<std::string, std::vector<std::string>> missing_codes_by_variable{};
  Missing missing = Missing::integrate;
  std::vector<NamedCell> structural_zeros{};
  std::optional<NamedCell> unobserved{};
  /// Unset: recognised from the file. A space stands for any run of blanks.
  std::optional<char> separator{};
  std::string encoding = "UTF-8";
  /// For an expert's table, whose counts are weights.
  bool allows_fractions = false;

  bool operator==(const ReadOptions&) const = default;
};

/// Reads a delimited text file with one row per case or per cell. Throws InputError, and does so
/// wherever a guess could change the number of cases or the levels.
[[nodiscard]] Table read_table(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace primejump
