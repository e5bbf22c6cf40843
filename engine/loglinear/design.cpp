#include "loglinear/design.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace primejump {

void Design::assign_terms(std::span<const VariableSet> generators,
                          std::span<const int> all_levels) {
  variables_ = {};
  for (const VariableSet& generator : generators) {
    variables_ |= generator;
  }
  numbers_.assign(variables_.begin(), VariableSet::end());
  levels_.clear();
  strides_.assign(1, 1);
  for (const int variable : numbers_) {
    levels_.push_back(all_levels[variable]);
    strides_.push_back(strides_.back() * levels_.back());
  }

  masks_.assign(1, 0);
  for (const VariableSet& generator : generators) {
    Mask mask = 0;
    for (std::size_t local = 0; local < numbers_.size(); ++local) {
      mask |= static_cast<Mask>(generator.contains(numbers_[local])) << local;
    }
    for (Mask subset = mask; subset != 0; subset = (subset - 1) & mask) {
      masks_.push_back(subset);
    }
  }
  std::ranges::sort(masks_);
  masks_.erase(std::unique(masks_.begin(), masks_.end()), masks_.end());
  count_terms();
}

void Design::count_terms() {
  terms_.resize(masks_.size());
  counts_.resize(masks_.size());
  parameter_count_ = 0;
  for (std::size_t index = masks_.size(); index-- > 0;) {
    const Mask mask = masks_[index];
    int above = 0;
    int supersets = 0;
    for (std::size_t other = index + 1; other < masks_.size(); ++other) {
      const int contains = (masks_[other] & mask) == mask ? 1 : 0;
      above += contains * counts_[other];
      supersets += contains;
    }
    counts_[index] = 1 - above;
    Term& term = terms_[index];
    term = {.mask = mask,
            .variables = {},
            .counting_number = 1 - above,
            .is_generator = supersets == 0};
    int parameters = 1;
    for (Mask rest = mask; rest != 0; rest &= rest - 1) {
      term.variables.insert(numbers_[std::countr_zero(rest)]);
      parameters *= levels_[std::countr_zero(rest)] - 1;
    }
    parameter_count_ += parameters;
  }
}

void Design::place_parameters() {
  parameter_cells_.clear();
  parameter_masks_.clear();
  for (const Term& term : terms_) {
    list_cells(term.mask, 1, block_);
    for (const int cell : block_) {
      parameter_cells_.push_back(cell);
      parameter_masks_.push_back(term.mask);
    }
  }
}

void Design::list_cells(Mask mask, int first_level, std::vector<int>& cells) const {
  cells.clear();
  cells.push_back(0);
  for (Mask rest = mask; rest != 0; rest &= rest - 1) {
    const int local = std::countr_zero(rest);
    const std::size_t filled = cells.size();
    for (std::size_t cell = 0; cell < filled * (levels_[local] - first_level - 1); ++cell) {
      cells.push_back(cells[cell] + strides_[local]);
    }
    for (int& cell : cells) {
      cell += first_level * strides_[local];
    }
  }
}

void Design::list_products(std::vector<int>& cells) const {
  const std::size_t count = parameter_cells_.size();
  cells.resize(count * (count + 1) / 2);
  auto next = cells.begin();
  if (cell_count() == 1 << levels_.size()) {
    for (std::size_t column = 0; column < count; ++column) {
      const int cell = parameter_cells_[column];
      next = std::transform(parameter_cells_.begin() + static_cast<std::ptrdiff_t>(column),
                            parameter_cells_.end(), next, [=](int other) { return cell | other; });
    }
    return;
  }
  // What each variable adds to each parameter's cell.
  const std::size_t width = levels_.size();
  std::vector<int> offsets(count * width);
  for (std::size_t parameter = 0; parameter < count; ++parameter) {
    for (Mask rest = parameter_masks_[parameter]; rest != 0; rest &= rest - 1) {
      const int local = std::countr_zero(rest);
      const int cell = parameter_cells_[parameter];
      offsets[(parameter * width) + local] =
          (cell % strides_[local + 1]) - (cell % strides_[local]);
    }
  }
  for (std::size_t column = 0; column < count; ++column) {
    for (std::size_t row = column; row < count; ++row) {
      int cell = parameter_cells_[column] + parameter_cells_[row];
      bool compatible = true;
      for (Mask rest = parameter_masks_[column] & parameter_masks_[row]; rest != 0;
           rest &= rest - 1) {
        const int offset = offsets[(column * width) + std::countr_zero(rest)];
        compatible = compatible && offset == offsets[(row * width) + std::countr_zero(rest)];
        cell -= offset;
      }
      *next++ = compatible ? cell : cell_count();
    }
  }
}

}  // namespace primejump
