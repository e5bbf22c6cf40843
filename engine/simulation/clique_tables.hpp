#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <primejump/graphs/cover.hpp>
#include <primejump/samplers/random.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {

/// A log-linear distribution, held as its margins on the cliques of a junction tree.
class CliqueTables {
 public:
  CliqueTables(const JunctionTree& tree, std::vector<int> levels,
               std::span<const Effect> interactions);

  /// Adds the main effects that give these one-way margins, and returns them. Nothing if the
  /// interactions are so strong that proportional fitting does not get there.
  [[nodiscard]] std::optional<std::vector<Effect>> fit_margins(
      const std::vector<std::vector<double>>& margins);

  /// Independent cases, as a column for each variable.
  [[nodiscard]] std::vector<std::vector<Table::Level>> draw(std::size_t cases,
                                                            Random& random) const;

 private:
  struct Clique {
    VariableSet variables;
    /// The variables that it shares with its parent.
    VariableSet separator{};
    int parent = -1;
    std::vector<int> children{};
    std::vector<double> table{};
    /// The separator's cell, for each cell of this table.
    std::vector<std::uint32_t> separator_cells{};
  };

  void condition_on_separator(Clique& clique);
  [[nodiscard]] std::vector<std::uint32_t> cells_in_parent(const Clique& clique) const;
  void update_from_parent(Clique& clique);
  void update_parent(const Clique& clique);
  double fit_within(Clique& clique, const std::vector<std::vector<double>>& margins,
                    std::vector<Effect>& main_effects);
  double sweep(const std::vector<std::vector<double>>& margins, std::vector<Effect>& main_effects);
  void draw_within(const Clique& clique, std::vector<std::vector<Table::Level>>& columns,
                   Random& random) const;

  std::vector<int> levels_;
  // Each comes before its parent.
  std::vector<Clique> cliques_;
};

}  // namespace primejump
