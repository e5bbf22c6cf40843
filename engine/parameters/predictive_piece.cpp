#include "parameters/predictive_piece.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "loglinear/grid.hpp"
#include "numerics/table_kernels.hpp"
#include "parameters/mode.hpp"
#include "parameters/saturated_piece.hpp"

// The mean of a component that is not saturated has the posterior table's margins, and so has the
// model's fit to that table. They differ by the inverse of the counts, so the fit serves unless
// some count is small.
#include "loglinear/support.hpp"

namespace primejump {
namespace {

constexpr double small_count = 50;
constexpr double most_simulated_cells = 4096;
// The fit's share of a simulated mean, which keeps cells that few draws reach from being far too
// low.
constexpr double fit_share = 0.05;
constexpr int raking_sweeps = 30;

void add_probabilities(std::span<double> sums, double weight, std::span<const double> parameters,
                       std::span<const int> places, const Grid& grid,
                       std::span<const int> impossible) {
  std::vector<double> cells(sums.size());
  for (std::size_t number = 0; number < places.size(); ++number) {
    cells[places[number]] = parameters[number];
  }
  parameters_to_cells(cells, grid.shape());
  std::ranges::for_each(impossible, [&](int cell) { cells[cell] = log_impossible; });
  exponentiate_scaled(cells);
  double total = 0;
  std::ranges::for_each(cells, [&](double cell) { total += cell; });
  std::ranges::transform(sums, cells, sums.begin(),
                         [=](double sum, double cell) { return sum + (weight * cell / total); });
}

// Fitting the known margins removes all of the Monte Carlo error but that of second order.
void rake(std::span<double> cells, const Design& design, const Margins& margins) {
  std::vector<std::pair<std::vector<int>, std::vector<double>>> targets;
  for (const VariableSet& generator : design.generators()) {
    targets.emplace_back(margin_index(margins.levels, design.variables(), generator),
                         margins.of(generator));
  }
  std::vector<double> sums;
  for (int sweep = 0; sweep < raking_sweeps; ++sweep) {
    for (const auto& [index, target] : targets) {
      sums.assign(target.size(), 0);
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        sums[index[cell]] += cells[cell];
      }
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        cells[cell] *= target[index[cell]] > 0 ? target[index[cell]] / sums[index[cell]] : 0;
      }
    }
  }
}

PieceValues simulate_mean(const PieceOrder& order, const Design& design, const TableFit& fit,
                          std::uint64_t seed, const std::stop_token& stop) {
  const double each = drawing_cost(order.piece, order.margins).each + (0.01 * design.cell_count());
  const int count =
      static_cast<int>(std::clamp(order.share * std::min(8000.0, 2e6 / each), 50.0, 8000.0));
  Random random(seed, Purpose::parameters, order.stream);
  const std::vector<double> rows = draw_prime_component(
      design, order.margins, count, {.most_work = 4 * each, .stop = stop}, random);
  const Grid grid(design.variables(), design.levels());
  std::vector<int> places;
  grid.list_parameter_cells(design, places);
  std::vector<double> cells(grid.cell_count());
  const Support* support = order.margins.support.get();
  const std::vector<int> impossible =
      support != nullptr ? support->impossible_cells(design.variables()) : std::vector<int>();
  add_probabilities(cells, fit_share, fit.parameters, places, grid, impossible);
  for (std::size_t first = 0; first < rows.size(); first += places.size()) {
    add_probabilities(cells, (1 - fit_share) / count, std::span(rows).subspan(first, places.size()),
                      places, grid, impossible);
  }
  rake(cells, design, order.margins);
  return piece_of_table(order.piece, order.margins, std::move(cells));
}

}  // namespace

PieceMaker predictive_pieces(std::uint64_t seed, std::stop_token stop) {
  return [seed, stop = std::move(stop)](const PieceOrder& order) {
    const Component& component = order.piece.component;
    if (component.is_saturated()) {
      return piece_of_table(order.piece, order.margins, order.margins.of(component.variables));
    }
    Design design;
    design.assign(component.generators, order.margins.levels);
    const TableFit fit = fit_table(design, order.margins, stop);
    if (design.cell_count() <= most_simulated_cells &&
        std::ranges::any_of(component.generators, [&](const VariableSet& generator) {
          return std::ranges::min(order.margins.of(generator)) < small_count;
        })) {
      return simulate_mean(order, design, fit, seed, stop);
    }
    PieceConverter converter(order.piece, design, order.margins);
    converter.add(fit.parameters);
    return std::move(converter).finish();
  };
}

}  // namespace primejump
