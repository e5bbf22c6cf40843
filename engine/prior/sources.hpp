#pragma once

#include <span>
#include <vector>

#include <primejump/prior/resolve_prior.hpp>

// The ways of giving a prior table. Each throws InputError.

namespace primejump {

/// What one setting adds to the prior table.
struct PriorPart {
  std::vector<PriorTable::Block> blocks{};
  /// The sets of variables that it speaks of.
  std::vector<VariableSet> terms{};
};

[[nodiscard]] Table read_expert_table(const std::filesystem::path& file, const Table& data,
                                      const ReadOptions& reading);
[[nodiscard]] PriorPart from_table(const Table& expert, const Table& data);

[[nodiscard]] PriorPart from_parameters(std::span<const ChosenParameter> parameters,
                                        const Table& data);

/// The table of most entropy with these sums.
[[nodiscard]] PriorPart from_hyperparameters(std::span<const Hyperparameter> hyperparameters,
                                             double alpha, const Table& data);

struct Elicited {
  PriorPart part;
  double alpha = 0;
  std::vector<CheckedStatement> statements{};
};

/// Without an alpha, it chooses one.
[[nodiscard]] Elicited from_statements(std::span<const Statement> statements,
                                       std::optional<double> alpha, const Table& data);

}  // namespace primejump
