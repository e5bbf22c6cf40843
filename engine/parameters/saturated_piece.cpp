#include "parameters/saturated_piece.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include "loglinear/support.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// A component's table, cut into one slice for each cell of its separator.
class Slices {
 public:
  Slices(const ModelPiece& piece, const Margins& margins)
      : shape_(margins.shape(piece.component.variables)),
        separator_shape_(margins.shape(piece.separator)),
        slice_of_(margin_index(margins.levels, piece.component.variables, piece.separator)),
        impossible_(margins.support ? margins.support->impossible_cells(piece.component.variables)
                                    : std::vector<int>()),
        largest_(slice_of_.back() + 1),
        totals_(largest_.size()),
        corners_(largest_.size()) {
    for (int cell = static_cast<int>(slice_of_.size()); cell-- > 0;) {
      corners_[slice_of_[cell]] = cell;
    }
  }

  /// From log cells to the parameters of the distribution given the separator.
  void condition(std::span<double> table) {
    std::ranges::for_each(impossible_, [&](int cell) { table[cell] = log_impossible; });
    std::ranges::transform(corners_, largest_.begin(), [&](int cell) { return table[cell]; });
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      largest_[slice_of_[cell]] = std::max(largest_[slice_of_[cell]], table[cell]);
    }
    std::ranges::fill(totals_, 0.0);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      constexpr double negligible = -40;
      table[cell] -= largest_[slice_of_[cell]];
      totals_[slice_of_[cell]] += table[cell] > negligible ? std::exp(table[cell]) : 0;
    }
    std::ranges::transform(totals_, totals_.begin(), [](double total) { return std::log(total); });
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      table[cell] -= totals_[slice_of_[cell]];
    }
    // Any finite value would do, since the masks rule these cells out.
    std::ranges::for_each(impossible_, [&](int cell) { table[cell] = 0; });
    cells_to_parameters(table, shape_);
  }

  /// A transform of the function of each cell, less the same of each slice's total. Totals cancel
  /// in every parameter but the separator's own.
  std::vector<double> moment(std::vector<double> cells, double (*function)(double),
                             void (*transform)(std::span<double>, std::span<const int>)) {
    std::ranges::fill(totals_, 0.0);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      totals_[slice_of_[cell]] += cells[cell];
      cells[cell] = function(cells[cell]);
    }
    std::ranges::transform(totals_, totals_.begin(), function);
    transform(cells, shape_);
    transform(totals_, separator_shape_);
    for (std::size_t slice = 0; slice < totals_.size(); ++slice) {
      cells[corners_[slice]] -= totals_[slice];
    }
    return cells;
  }

 private:
  std::vector<int> shape_;
  std::vector<int> separator_shape_;
  std::vector<int> slice_of_;
  std::vector<int> impossible_;
  std::vector<double> largest_;
  std::vector<double> totals_;
  // The first cell of each slice.
  std::vector<int> corners_;
};

PieceValues without_values(const ModelPiece& piece, const Margins& margins) {
  return {.generators = {piece.component.variables},
          .keys = cell_keys(piece.component.variables, margins.levels)};
}

}  // namespace

PieceValues draw_saturated_piece(const ModelPiece& piece, const Margins& margins, int count,
                                 Random& random) {
  const std::vector<double> cells = margins.of(piece.component.variables);
  Slices slices(piece, margins);
  PieceValues values = without_values(piece, margins);
  if (!margins.support) {
    values.means = slices.moment(
        cells, [](double shape) { return boost::math::digamma(shape, InDoubles()); },
        cells_to_parameters);
    values.variances = slices.moment(
        cells, [](double shape) { return boost::math::trigamma(shape, InDoubles()); },
        parameters_to_cells);
  }
  values.rows.resize(cells.size() * count);
  for (std::size_t first = 0; first < values.rows.size(); first += cells.size()) {
    const auto row = std::span(values.rows).subspan(first, cells.size());
    std::ranges::transform(cells, row.begin(), [&](double shape) {
      return shape > 0 ? random.log_gamma_variate(shape) : 0;
    });
    slices.condition(row);
  }
  return values;
}

PieceValues piece_of_table(const ModelPiece& piece, const Margins& margins,
                           std::vector<double> cells) {
  PieceValues values = without_values(piece, margins);
  values.rows = std::move(cells);
  if (margins.support) {
    for (const int cell : margins.support->impossible_cells(piece.component.variables)) {
      values.rows[cell] = 1;
    }
  }
  take_logarithms(values.rows);
  Slices(piece, margins).condition(values.rows);
  return values;
}

}  // namespace primejump
