#include "loglinear/screen.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>

#include "numerics/batch_kernels.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/stirling.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_offsets = 1U << 16U;
// A quadratic holds up to about this change in a parameter.
constexpr double short_step = 1.5;

std::uint64_t key_of(const Pattern& pattern) {
  std::uint64_t key = 0;
  std::ranges::for_each(pattern, [&](AtLevel setting) { key += setting.key(); });
  return key;
}

/// Nothing if the two give a variable different levels.
std::optional<Pattern> product_of(const Pattern& first, const Pattern& second) {
  Pattern product = first;
  for (const AtLevel setting : second) {
    const auto same = std::ranges::find(first, setting.variable, &AtLevel::variable);
    if (same == first.end()) {
      product.push_back(setting);
    } else if (same->level != setting.level) {
      return std::nullopt;
    }
  }
  return product;
}

/// Stirling's error on the margins of all subsets of `kept` + `rest` that contain `kept`, with the
/// sign of the variables left out.
double alternating_error(SaturatedCache& cache, const VariableSet& kept, VariableSet rest) {
  if (rest.empty()) {
    return cache.of(kept).stirling_error;
  }
  const int variable = rest.front();
  rest.erase(variable);
  return alternating_error(cache, kept.with(variable), rest) - alternating_error(cache, kept, rest);
}

/// Counting numbers within a family of terms.
std::vector<int> counting_numbers(std::span<const VariableSet> terms) {
  std::vector<int> numbers(terms.size());
  for (std::size_t index = 0; index < terms.size(); ++index) {
    for (const VariableSet& other : terms) {
      if (terms[index].is_subset_of(other)) {
        numbers[index] += (other.size() - terms[index].size()) % 2 == 0 ? 1 : -1;
      }
    }
  }
  return numbers;
}

}  // namespace

// All that a term adds to the evidence besides the likelihood and the log determinant.
double Screen::offset(const VariableSet& term) {
  if (offsets_.size() > most_offsets) {
    offsets_.clear();
  }
  const auto [entry, is_new] = offsets_.try_emplace(term);
  if (is_new) {
    const std::vector<int>& shape = cache_->of(term).shape;
    double parameters = 1;
    std::ranges::for_each(shape, [&](int levels) { parameters *= levels - 1; });
    entry->second = (parameters * half_log_two_pi) + alternating_error(*cache_, {}, term) -
                    (alpha_ ? log_uniform_share(shape, *alpha_) : 0);
  }
  return entry->second;
}

// Leaves the parameters' statistics in residuals_.
void Screen::list_parameters(std::span<const VariableSet> terms) {
  index_.clear();
  patterns_.clear();
  keys_.clear();
  residuals_.clear();
  for (const VariableSet& term : terms) {
    const Saturated& margin = cache_->of(term);
    Pattern pattern;
    for (const int variable : term) {
      pattern.push_back({.variable = variable, .level = 1});
    }
    for (std::size_t carried = 0; carried < pattern.size();) {
      std::size_t cell = 0;
      for (std::size_t local = pattern.size(); local-- > 0;) {
        cell = (cell * margin.shape[local]) + pattern[local].level;
      }
      index_.insert(margin.keys[cell], static_cast<int>(keys_.size()));
      keys_.push_back(margin.keys[cell]);
      residuals_.push_back(margin.statistics[cell]);
      patterns_.push_back(pattern);
      for (carried = 0;
           carried < pattern.size() && ++pattern[carried].level == margin.shape[carried];
           ++carried) {
        pattern[carried].level = 1;
      }
    }
  }
}

std::span<double> Screen::batch(std::size_t first, std::size_t rows) {
  return std::span(batches_).subspan(first * rows, batch_width * rows);
}

void Screen::add_batch_products(std::size_t rows, double sign) {
  const std::size_t count = keys_.size();
  std::array<double, batch_width * batch_width> products{};
  for (std::size_t left = 0; left < count; left += batch_width) {
    for (std::size_t right = left; right < count; right += batch_width) {
      multiply_batches(batch(left, rows), batch(right, rows), products);
      for (std::size_t column = left; column < std::min(left + batch_width, count); ++column) {
        for (std::size_t row = right; row < std::min(right + batch_width, count); ++row) {
          matrix_[(column * count) + row] +=
              sign * products.at(((column - left) * batch_width) + row - right);
        }
      }
    }
  }
}

// Solves the matrix for the residuals, and returns half their quadratic form.
std::optional<double> Screen::solve() {
  if (!factor_cholesky(matrix_, static_cast<int>(keys_.size()))) {
    return std::nullopt;
  }
  solution_ = residuals_;
  solve_cholesky(matrix_, solution_);
  return std::inner_product(residuals_.begin(), residuals_.end(), solution_.begin(), 0.0) / 2;
}

void Screen::fill_new_products(Moments& moments, double total) {
  const std::size_t count = keys_.size();
  product_numbers_.assign(count * count, KeyIndex::absent);
  for (std::size_t column = 0; column < count; ++column) {
    for (std::size_t row = column; row < count; ++row) {
      if (auto product = product_of(patterns_[column], patterns_[row])) {
        const std::uint64_t key = key_of(*product);
        if (index_.find(key) == KeyIndex::absent) {
          index_.insert(key, static_cast<int>(patterns_.size()));
          patterns_.push_back(std::move(*product));
        }
        product_numbers_[(column * count) + row] = index_.find(key);
      }
    }
  }
  means_.resize(patterns_.size());
  moments.fill_means(std::span(patterns_).subspan(count), std::span(means_).subspan(count));
  std::ranges::transform(product_numbers_, matrix_.begin(), [&](int number) {
    return number == KeyIndex::absent ? 0 : total * means_[number];
  });
}

// An empty cell gains far more than a quadratic says. This is the shortfall on one margin alone.
double Screen::excess_over_quadratic(const Design& design, const Fit& fit,
                                     const VariableSet& term) {
  const Saturated& margin = cache_->of(term);
  cells_ = margin.statistics;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (design.find(margin.keys[cell]) == KeyIndex::absent) {
      cells_[cell] = fit.statistics.front() * means_[index_.find(margin.keys[cell])];
    }
  }
  moments_to_cells(cells_, margin.shape);
  double excess = 0;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    const double observed = margin.cells[cell];
    const double fitted = std::max(cells_[cell], 1e-3 * observed);
    excess += ((observed - 0.5) * std::log(observed / fitted)) -
              ((observed - fitted) * (1 + ((observed - fitted) / (2 * fitted))));
  }
  return excess;
}

std::optional<double> Screen::score_test(const Design& design, const Fit& fit,
                                         std::span<const VariableSet> terms) {
  const std::size_t count = keys_.size();
  const std::size_t rows = fit.parameters.size();
  const double total = fit.statistics.front();
  means_.resize(count);
  for (std::size_t first = 0; first < count; first += batch_width) {
    const std::size_t width = std::min(batch_width, count - first);
    const std::span<double> columns = batch(first, rows);
    fit.moments->fill_products(std::span(patterns_).subspan(first, width), columns);
    std::copy_n(columns.begin(), width, &means_[first]);
    std::ranges::for_each(columns, [=](double& value) { value *= total; });
    solve_lower_batch(fit.factor, columns);
  }
  for (std::size_t index = 0; index < count; ++index) {
    residuals_[index] -= total * means_[index];
  }
  fill_new_products(*fit.moments, total);
  add_batch_products(rows, -1);
  const std::optional<double> gain = solve();
  if (!gain) {
    return std::nullopt;
  }
  double excess = 0;
  for (std::size_t index = 0; const int weight : counting_numbers(terms)) {
    excess += weight != 0 ? weight * excess_over_quadratic(design, fit, terms[index]) : 0;
    ++index;
  }
  is_close_ =
      std::ranges::all_of(solution_, [](double step) { return std::abs(step) < short_step; });
  return *gain + std::max(excess, -*gain / 4) -
         log_determinant_of_factor(matrix_, static_cast<int>(count));
}

std::optional<double> Screen::wald_test(const Design& design, const Fit& fit) {
  const std::size_t count = keys_.size();
  const std::size_t rows = fit.parameters.size();
  for (std::size_t first = 0; first < count; first += batch_width) {
    const std::span<double> columns = batch(first, rows);
    std::ranges::fill(columns, 0.0);
    int first_row = design.parameter_count();
    for (std::size_t index = first; index < std::min(first + batch_width, count); ++index) {
      const int parameter = design.find(keys_[index]);
      columns[(parameter * batch_width) + index - first] = 1;
      residuals_[index] = fit.parameters[parameter];
      first_row = std::min(first_row, parameter);
    }
    solve_lower_batch(fit.factor, columns, first_row);
  }
  add_batch_products(rows, 1);
  const std::optional<double> gain = solve();
  if (!gain) {
    return std::nullopt;
  }
  is_close_ =
      std::ranges::all_of(residuals_, [](double step) { return std::abs(step) < short_step; });
  return *gain + log_determinant_of_factor(matrix_, static_cast<int>(count));
}

std::optional<double> Screen::change(const Design& design, const Fit& fit,
                                     std::span<const VariableSet> terms, bool removing) {
  cache_->trim();
  list_parameters(terms);
  const std::size_t count = keys_.size();
  batches_.resize((count + batch_width - 1) / batch_width * batch_width * fit.parameters.size());
  matrix_.assign(count * count, 0);
  std::optional<double> gain = removing ? wald_test(design, fit) : score_test(design, fit, terms);
  if (!gain || !std::isfinite(*gain)) {
    return std::nullopt;
  }
  for (const VariableSet& term : terms) {
    *gain += offset(term);
  }
  return removing ? -*gain : *gain;
}

Fitter::Guess Screen::guess(const Design& design, const Fit& fit, const Design& changed) {
  const std::size_t rows = fit.parameters.size();
  cells_.assign(rows, 0);
  for (std::size_t index = 0; index < solution_.size(); ++index) {
    const std::size_t lane = index % batch_width;
    const std::span<const double> columns = batch(index - lane, rows);
    for (std::size_t row = 0; row < rows; ++row) {
      cells_[row] += solution_[index] * columns[(row * batch_width) + lane];
    }
  }
  solve_upper(fit.factor, cells_);
  guess_.clear();
  for (const Design::Parameter& parameter : changed.parameters()) {
    const int old = design.find(parameter.key);
    guess_.push_back(old == KeyIndex::absent ? solution_[index_.find(parameter.key)]
                                             : fit.parameters[old] - cells_[old]);
  }
  return {.parameters = guess_, .is_close = is_close_};
}

}  // namespace primejump
