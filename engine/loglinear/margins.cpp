#include "loglinear/margins.hpp"

#include <cstddef>
#include <utility>

#include "loglinear/grid.hpp"
#include "loglinear/support.hpp"

namespace primejump {

double count_cells(std::span<const int> levels, const VariableSet& variables) {
  double cells = 1;
  for (const int variable : variables) {
    cells *= levels[variable];
  }
  return cells;
}

std::vector<VariableSet> Margins::ties(const VariableSet& variables) const {
  return support ? support->ties_within(variables) : std::vector<VariableSet>();
}

double Margins::cell_count(const VariableSet& variables) const {
  return count_cells(levels, variables);
}

std::vector<int> Margins::shape(const VariableSet& variables) const {
  std::vector<int> result;
  for (const int variable : variables) {
    result.push_back(levels[variable]);
  }
  return result;
}

Margins uniform_margins(const std::vector<int>& levels, double total) {
  return {.levels = levels, .of = [=](const VariableSet& variables) {
            const double cells = count_cells(levels, variables);
            return std::vector<double>(static_cast<std::size_t>(cells), total / cells);
          }};
}

Margins dense_margins(const std::vector<int>& levels, std::vector<double> cells) {
  return {.levels = levels, .of = [levels, cells = std::move(cells)](const VariableSet& variables) {
            const auto index = margin_index(
                levels, VariableSet::first(static_cast<int>(levels.size())), variables);
            std::vector<double> margin(static_cast<std::size_t>(count_cells(levels, variables)));
            for (std::size_t cell = 0; cell < cells.size(); ++cell) {
              margin[index[cell]] += cells[cell];
            }
            return margin;
          }};
}

Margins slice_margins(const Margins& whole, const VariableSet& fixed, int cell) {
  return {.levels = whole.levels, .of = [&whole, fixed, cell](const VariableSet& variables) {
            const std::vector<double> joint = whole.of(variables | fixed);
            const std::vector<int> slice_of = margin_index(whole.levels, variables | fixed, fixed);
            std::vector<double> margin;
            for (std::size_t index = 0; index < joint.size(); ++index) {
              if (slice_of[index] == cell) {
                margin.push_back(joint[index]);
              }
            }
            return margin;
          }};
}

std::vector<int> margin_index(const std::vector<int>& levels, const VariableSet& whole,
                              const VariableSet& part) {
  std::vector<int> index;
  Grid(whole, levels).index_margin(part, index);
  return index;
}

}  // namespace primejump
