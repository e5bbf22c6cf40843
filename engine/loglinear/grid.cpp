#include "loglinear/grid.hpp"

#include <algorithm>
#include <cstddef>

namespace primejump {

void Grid::assign(const VariableSet& variables, std::span<const int> levels) {
  variables_ = variables;
  numbers_.clear();
  shape_.clear();
  strides_.resize(1);
  for (const int variable : variables) {
    numbers_.push_back(variable);
    shape_.push_back(levels[variable]);
    strides_.push_back(strides_.back() * levels[variable]);
  }
}

int Grid::position(int variable) const {
  return static_cast<int>(
      std::ranges::count_if(numbers_, [=](int other) { return other < variable; }));
}

int Grid::cell_of(const Design& design, int parameter) const {
  int cell = 0;
  for (; parameter != 0; parameter = design.parameters()[parameter].parent) {
    const AtLevel last = design.parameters()[parameter].last;
    cell += last.level * stride(last.variable);
  }
  return cell;
}

void Grid::list_parameter_cells(const Design& design, std::vector<int>& cells) const {
  cells.assign(1, 0);
  for (const Design::Parameter& parameter : design.parameters().subspan(1)) {
    cells.push_back(cells[parameter.parent] +
                    (parameter.last.level * stride(parameter.last.variable)));
  }
}

void Grid::list_margin_cells(const VariableSet& margin, std::vector<int>& cells) const {
  cells.assign(1, 0);
  for (const int variable : margin) {
    const int local = position(variable);
    const std::size_t added = cells.size() * (shape_[local] - 1);
    for (std::size_t cell = 0; cell < added; ++cell) {
      cells.push_back(cells[cell] + strides_[local]);
    }
  }
}

void Grid::index_margin(const VariableSet& margin, std::vector<int>& index) const {
  index.resize(cell_count());
  index.front() = 0;
  int size = 1;
  for (std::size_t local = 0; local < numbers_.size(); ++local) {
    const int step = margin.contains(numbers_[local]) ? size : 0;
    for (int level = 1; level < shape_[local]; ++level) {
      std::transform(index.begin(), index.begin() + strides_[local],
                     index.begin() + (level * strides_[local]),
                     [offset = level * step](int cell) { return cell + offset; });
    }
    size *= step > 0 ? shape_[local] : 1;
  }
}

}  // namespace primejump
