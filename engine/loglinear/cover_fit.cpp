#include "loglinear/cover_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <vector>

#include <primejump/samplers/log_math.hpp>

#include "numerics/cholesky.hpp"
#include "numerics/simd.hpp"
#include "numerics/stirling.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

constexpr int most_iterations = 60;
// The largest relative change to a cell that another step may still have to make.
constexpr double tolerance = 1e-8;
// A step leaves each cell at least this share of itself.
constexpr double least_kept = 0.05;
// A cell that has shrunk this much has lost too many digits to subtraction.
constexpr double most_shrinkage = 1e-7;

/// 1 for each clique, and minus the multiplicity for each separator.
std::map<VariableSet, int> weights_of(const JunctionTree& cover) {
  std::map<VariableSet, int> weights;
  for (std::size_t index = 0; index < cover.cliques.size(); ++index) {
    ++weights[cover.cliques[index]];
    if (cover.parents[index] >= 0) {
      --weights[cover.cliques[index] & cover.cliques[cover.parents[index]]];
    }
  }
  return weights;
}

/// A clique or separator. A direction raises one parameter's moment and keeps all the others, which
/// moves the cells at and below the parameter's own by +1 and -1.
class Region {
 public:
  Region(const Saturated& margin, int weight, const Design& design, KeyIndex& numbers, int& count)
      : margin_(&margin), weight_(weight), cells_(margin.cells), work_(cells_.size()) {
    for (int cell = 0; cell < std::ssize(cells_); ++cell) {
      const std::uint64_t key = margin.keys[cell];
      if (design.find(key) == KeyIndex::absent) {
        if (numbers.find(key) == KeyIndex::absent) {
          numbers.insert(key, count++);
        }
        directions_.push_back({.number = numbers.find(key), .cell = cell});
      }
    }
    std::ranges::sort(directions_, {}, &Direction::number);
    list_shared_cells();
  }

  /// Adds its part of the gradient and the Hessian of the negative entropy.
  void differentiate(std::span<double> gradient, std::span<double> hessian) {
    work_ = cells_;
    take_logarithms(work_);
    cells_to_parameters(work_, margin_->shape);
    for (const Direction& direction : directions_) {
      gradient[direction.number] += weight_ * work_[direction.cell];
    }
    std::ranges::transform(cells_, work_.begin(), [&](double cell) { return weight_ / cell; });
    parameters_to_cells(work_, margin_->shape);
    auto shared = shared_cells_.begin();
    for (auto column = directions_.begin(); column != directions_.end(); ++column) {
      for (auto row = column; row != directions_.end(); ++row) {
        hessian[(column->number * gradient.size()) + row->number] +=
            column->sign * row->sign * work_[*shared++];
      }
    }
  }

  /// Notes how a step moves the cells, and returns their least and greatest relative change.
  std::pair<double, double> aim(std::span<const double> step) {
    std::ranges::fill(work_, 0.0);
    std::ranges::for_each(directions_,
                          [&](const Direction& each) { work_[each.cell] = -step[each.number]; });
    moments_to_cells(work_, margin_->shape);
    std::pair<double, double> range;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      range = {std::min(range.first, work_[cell] / cells_[cell]),
               std::max(range.second, work_[cell] / cells_[cell])};
    }
    return range;
  }

  /// False if a cell is no longer reliable.
  bool move(double length) {
    bool is_reliable = true;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      cells_[cell] += length * work_[cell];
      is_reliable = is_reliable && cells_[cell] > most_shrinkage * margin_->cells[cell];
    }
    return is_reliable;
  }

  [[nodiscard]] double log_stirling_product() const {
    double sum = 0;
    for (const double cell : cells_) {
      sum += ((cell - 0.5) * std::log(cell)) - cell + half_log_two_pi;
    }
    return weight_ * sum;
  }

 private:
  struct Direction {
    int number = 0;
    int cell = 0;
    /// Of its change to the baseline cell.
    int sign = 1;
  };

  // For each two directions, the highest cell that both move.
  void list_shared_cells() {
    const std::size_t count = directions_.size();
    shared_cells_.assign(count * (count + 1) / 2, 0);
    std::vector<int> offsets(count);
    for (int stride = 1; const int levels : margin_->shape) {
      for (std::size_t index = 0; index < count; ++index) {
        offsets[index] = directions_[index].cell / stride % levels * stride;
        directions_[index].sign *= offsets[index] > 0 ? -1 : 1;
      }
      auto shared = shared_cells_.begin();
      for (auto column = offsets.begin(); column != offsets.end(); ++column) {
        shared = std::transform(
            column, offsets.end(), shared, shared,
            [own = *column](int other, int sum) { return other == own ? sum + own : sum; });
      }
      stride *= levels;
    }
  }

  const Saturated* margin_;
  int weight_;
  std::vector<double> cells_;
  std::vector<double> work_;
  std::vector<Direction> directions_;
  std::vector<int> shared_cells_;
};

}  // namespace

double free_direction_count(const Design& design, const JunctionTree& cover) {
  double count = -design.parameter_count();
  for (const auto& [variables, weight] : weights_of(cover)) {
    double cells = weight;
    for (const int variable : variables) {
      cells *= design.levels()[variable];
    }
    count += cells;
  }
  return count;
}

double cover_fit_cost(const Design& design, const JunctionTree& cover) {
  constexpr double iterations = 10;
  const double size = free_direction_count(design, cover);
  return 10 + (iterations * ((0.01 * cover.cells) + (size * size * (0.002 + (size / 80'000)))));
}

std::optional<double> log_laplace_by_cover(const Design& design, const JunctionTree& cover,
                                           SaturatedCache& cache) {
  if (cache.margins().has_zeros(design.variables())) {
    return std::nullopt;
  }
  cache.trim();
  KeyIndex numbers;
  int size = 0;
  std::vector<Region> regions;
  for (const auto& [variables, weight] : weights_of(cover)) {
    regions.emplace_back(cache.of(variables), weight, design, numbers, size);
  }
  std::vector<double> step;
  AlignedVector<double> hessian;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    step.assign(size, 0);
    hessian.assign(step.size() * step.size(), 0);
    std::ranges::for_each(regions, [&](Region& region) { region.differentiate(step, hessian); });
    if (!factor_cholesky(hessian, size)) {
      return std::nullopt;
    }
    solve_cholesky(hessian, step);
    double fall = 0;
    double rise = 0;
    for (Region& region : regions) {
      const auto [least, greatest] = region.aim(step);
      fall = std::max(fall, -least);
      rise = std::max(rise, greatest);
    }
    if (std::max(fall, rise) < tolerance) {
      double log_laplace = -(size * half_log_two_pi) - log_determinant_of_factor(hessian, size) -
                           log_gamma(cache.of({}).cells.front());
      std::ranges::for_each(
          regions, [&](const Region& region) { log_laplace += region.log_stirling_product(); });
      return log_laplace;
    }
    const double length = std::min(1.0, (1 - least_kept) / fall);
    if (!std::ranges::all_of(regions, [=](Region& region) { return region.move(length); })) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace primejump
