#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string>

#include <primejump/io/config.hpp>
#include <primejump/prior/resolve_prior.hpp>

namespace primejump {

/// A table and the settings to analyse it with: what a front end calls. Errors in settings are
/// thrown as InputError, and say where the setting was given.
class Analysis {
 public:
  /// Reads the config's data file.
  explicit Analysis(Config config);
  /// Takes a table that is already in memory, and ignores the config's `data` section.
  Analysis(Config config, Table table);

  /// With the prior table resolved, and the alpha that any statements chose.
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const ResolvedPrior& prior() const { return prior_; }
  /// With its score, which is built once.
  [[nodiscard]] Problem problem() const;

  /// Throws what search() would throw about the settings, without searching.
  void check() const;
  [[nodiscard]] Result search(const Observer& observer = {}) const;
  /// The evidence of models written in either notation.
  [[nodiscard]] Comparison score(std::span<const std::string> models,
                                 std::stop_token stop = {}) const;

 private:
  struct Scores;

  void settle_prior();
  [[nodiscard]] std::vector<double> alphas() const;
  [[nodiscard]] Problem problem_at(std::size_t alpha_index) const;

  Config config_;
  Table table_;
  ResolvedPrior prior_;
  std::shared_ptr<Scores> scores_;
};

}  // namespace primejump
