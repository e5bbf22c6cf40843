#include "prior/propriety.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace primejump {
namespace {

constexpr double least_depth = 1e-9;
constexpr double least_pivot = 1e-9;
constexpr double rounding = 1e-12;

// The two-phase simplex method for the largest e with A u + e A(uniform table) = b and u, e >= 0.
// The columns are u, e, b, and an infinitesimal disturbance of b that breaks ties, without which
// these very degenerate programmes would stall.
class Tableau {
 public:
  Tableau(const BlockDesign& design, std::span<const double> shares)
      : depth_(design.cell_count()),
        value_(depth_ + 1),
        nudge_(depth_ + 2),
        rows_(shares.size() + 1, Row(nudge_ + 1)),
        basis_(rows_.size(), artificial),
        gains_(nudge_ + 1) {
    double possible = 0;
    for (int cell = 0; cell < depth_; ++cell) {
      rows_.back()[cell] = design.is_possible(cell) ? 1 : 0;
      possible += rows_.back()[cell];
    }
    rows_.back()[depth_] = rows_.back()[value_] = 1;
    for (int feature = 0; feature < design.feature_count(); ++feature) {
      for (const int cell : design.members(feature)) {
        rows_[feature][cell] = 1;
      }
      rows_[feature][depth_] = static_cast<double>(design.members(feature).size()) / possible;
      rows_[feature][value_] = shares[feature];
    }
  }

  bool find_feasible() {
    for (const Row& row : rows_) {
      subtract(gains_, -1, row);
    }
    maximise();
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      if (basis_[index] == artificial && rows_[index][value_] > least_depth / 10) {
        return false;
      }
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      if (basis_[index] == artificial) {
        retire_artificial(index);
      }
    }
    return true;
  }

  double greatest_depth() {
    std::ranges::fill(gains_, 0);
    gains_[depth_] = 1;
    if (const auto found = std::ranges::find(basis_, depth_); found != basis_.end()) {
      subtract(gains_, 1, rows_[found - basis_.begin()]);
    }
    maximise();
    return -gains_[value_];
  }

 private:
  using Row = std::vector<double>;
  static constexpr int artificial = -1;

  static void subtract(Row& row, double factor, const Row& other) {
    for (std::size_t column = 0; factor != 0 && column < row.size(); ++column) {
      row[column] -= factor * other[column];
    }
  }

  // A row without entries repeats the others, and can stay as it is.
  void retire_artificial(std::size_t index) {
    Row& row = rows_[index];
    const auto largest = std::ranges::max_element(row.begin(), row.begin() + value_, {},
                                                  [](double entry) { return std::abs(entry); });
    row[value_] = 0;
    if (std::abs(*largest) > least_pivot) {
      pivot(index, static_cast<int>(largest - row.begin()));
    }
  }

  void pivot(std::size_t index, int column) {
    Row& chosen = rows_[index];
    std::ranges::for_each(chosen, [scale = 1 / chosen[column]](double& entry) { entry *= scale; });
    for (Row& row : rows_) {
      if (&row != &chosen && std::abs(row[column]) > rounding * rounding) {
        subtract(row, row[column], chosen);
      }
    }
    subtract(gains_, gains_[column], chosen);
    basis_[index] = column;
  }

  [[nodiscard]] std::size_t leaving_row(int column) const {
    std::size_t best = rows_.size();
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      if (row[column] <= least_pivot) {
        continue;
      }
      const auto excess = [&](int entry) {
        return (row[entry] / row[column]) - (rows_[best][entry] / rows_[best][column]);
      };
      if (best == rows_.size() ||
          excess(std::abs(excess(value_)) > rounding ? value_ : nudge_) < 0) {
        best = index;
      }
    }
    return best;
  }

  void maximise() {
    for (std::uint64_t index = 0; Row & row : rows_) {
      row[nudge_] = 1 + (static_cast<double>(mix_bits(index++)) * 0x1p-64);
    }
    for (std::size_t step = 0; step < 1000 * rows_.size(); ++step) {
      const auto best = std::max_element(gains_.begin(), gains_.begin() + value_);
      if (*best <= least_pivot / 10) {
        return;
      }
      const auto column = static_cast<int>(best - gains_.begin());
      if (const std::size_t index = leaving_row(column); index < rows_.size()) {
        pivot(index, column);
      } else {
        // The programme is bounded, so this gain is rounding error.
        *best = 0;
      }
    }
    throw std::runtime_error("the linear programme for the prior's propriety did not finish.");
  }

  int depth_;
  int value_;
  int nudge_;
  std::vector<Row> rows_;
  std::vector<int> basis_;
  Row gains_;
};

}  // namespace

bool is_proper(const BlockDesign& design, std::span<const double> shares) {
  if (!std::ranges::all_of(shares, [](double share) { return share >= 0 && share <= 1; })) {
    return false;
  }
  Tableau tableau(design, shares);
  return tableau.find_feasible() && tableau.greatest_depth() > least_depth;
}

}  // namespace primejump
