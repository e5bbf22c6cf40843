#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include <primejump/error.hpp>
#include <primejump/evidence/conjugate_score.hpp>
#include <primejump/parameters/parameter_options.hpp>
#include <primejump/prior/prior_options.hpp>
#include <primejump/search/search.hpp>
#include <primejump/table/read_table.hpp>

namespace primejump {

enum class ScoreKind { conjugate, pseudo };

/// The settings of one analysis, shared by every front end.
struct Config {
  std::filesystem::path data_file{};
  ReadOptions data{};
  ScoreKind score = ScoreKind::conjugate;
  ConjugateOptions conjugate{};
  PriorOptions prior{};
  /// The values of `prior.alpha` after the first, with each of which a search is repeated.
  std::vector<double> other_alphas{};
  /// Without its score, which needs the table.
  Problem problem{};
  SearchOptions search{};
  ParameterOptions parameters{};
  std::filesystem::path output_directory = "results";

  /// Where each dotted key was given: "survey.yaml:12:" or "--set".
  std::map<std::string, std::string> origins{};

  /// The same error, led by the place where its setting was given.
  [[nodiscard]] InputError locate(const SettingError& error) const;
  /// Returns what the action does, and locates any SettingError that it throws.
  template <class Action>
  auto locating_errors(const Action& action) const {
    try {
      return action();
    } catch (const SettingError& error) {
      throw locate(error);
    }
  }
};

/// `input` is a config if its name ends in .yaml or .yml, and otherwise a data file, which gets
/// every default. Each override is KEY=VALUE: a dotted key and a YAML value. Throws InputError.
/// Ranges are left to the engine.
[[nodiscard]] Config load_config(const std::filesystem::path& input,
                                 std::span<const std::string> overrides = {});

/// Every setting, as YAML that load_config reads back. Paths are written as they are held.
/// Throws SettingError for a model prior that is a function.
[[nodiscard]] std::string to_yaml(const Config& config);

}  // namespace primejump
