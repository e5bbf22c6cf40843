#include "parameters/pieces.hpp"

#include <algorithm>
#include <cstddef>
#include <queue>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/zeros.hpp"
#include "text.hpp"

namespace primejump {

std::vector<VariableSet> ModelPiece::generators() const {
  return component.is_saturated() ? std::vector{component.variables} : component.generators;
}

// Maximum cardinality search on the components (Tarjan and Yannakakis). It starts from the dearest,
// which then needs no margin of a separator.
std::vector<ModelPiece> pieces_of(const Model& model, const Ties& ties) {
  std::vector<Component> components = ties.split(model).components;
  const int count = static_cast<int>(components.size());
  std::vector<std::vector<int>> holders(model.variable_count());
  std::vector<int> shared(count);
  std::priority_queue<std::tuple<int, std::size_t, int>> queue;
  const auto offer = [&](int index) {
    queue.emplace(shared[index], components[index].generators.size(), -index);
  };
  for (int index = 0; index < count; ++index) {
    for (const int variable : components[index].variables) {
      holders[variable].push_back(index);
    }
    offer(index);
  }
  constexpr int placed = -1;
  std::vector<ModelPiece> pieces;
  pieces.reserve(count);
  VariableSet covered;
  while (std::ssize(pieces) < count) {
    const int index = -std::get<2>(queue.top());
    queue.pop();
    if (std::exchange(shared[index], placed) == placed) {
      continue;
    }
    const VariableSet variables = components[index].variables;
    for (const int variable : variables - covered) {
      for (const int other : holders[variable]) {
        if (shared[other] != placed) {
          ++shared[other];
          offer(other);
        }
      }
    }
    pieces.push_back({.component = std::move(components[index]), .separator = variables & covered});
    covered |= variables;
  }
  return pieces;
}

PieceConverter::PieceConverter(const ModelPiece& piece, const Design& design,
                               const Margins& margins)
    : design_(&design),
      separator_(piece.separator),
      masks_(log_masks(margins, design.variables())),
      values_{.generators = piece.generators()} {
  for (const Design::Parameter& parameter : design.parameters()) {
    values_.keys.push_back(parameter.key);
  }
  for (const int variable : separator_) {
    separator_shape_.push_back(design.levels()[variable]);
  }
  for (const std::uint64_t key : cell_keys(separator_, design.levels())) {
    separator_numbers_.push_back(design.find(key));
  }
}

void PieceConverter::add(std::span<const double> parameters) {
  if (!factoring_) {
    std::vector<VariableSet> scopes = values_.generators;
    std::ranges::for_each(masks_, [&](const Factor& mask) { scopes.push_back(mask.variables); });
    factoring_.emplace(scopes, *design_, std::span<const int>(), masks_);
    marginaliser_ = Marginaliser::plan(scopes, design_->levels(), design_->variables(), separator_);
  }
  if (!marginaliser_) {
    refuse_wide_model();
  }
  const auto log_margin = (*marginaliser_)((*factoring_)(parameters));
  margin_.assign(log_margin.begin(), log_margin.end());
  std::ranges::replace_if(
      margin_, [](double cell) { return cell <= log_impossible; }, 0.0);
  cells_to_parameters(margin_, separator_shape_);
  const std::size_t first = values_.rows.size();
  values_.rows.insert(values_.rows.end(), parameters.begin(), parameters.end());
  for (std::size_t cell = 0; cell < margin_.size(); ++cell) {
    values_.rows[first + separator_numbers_[cell]] -= margin_[cell];
  }
}

void PieceConverter::add_normalised(std::span<const double> parameters) {
  if (separator_.empty()) {
    values_.rows.insert(values_.rows.end(), parameters.begin(), parameters.end());
  } else {
    add(parameters);
  }
}

void refuse_wide_model() {
  throw InputError(fmt::format(
      "the model is too tangled to sum over: its junction tree would have more than {} cells. "
      "Choose a sparser model, or fewer variables.",
      with_commas(Marginaliser::most_cells)));
}

}  // namespace primejump
