#include "prior/elicitation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <Eigen/Cholesky>

#include <primejump/error.hpp>
#include <primejump/samplers/random.hpp>

#include "prior/block_design.hpp"

namespace primejump {
namespace {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

constexpr double tolerance = 1e-6;
constexpr double least_count = 1e-9;
constexpr double least_alpha = 1e-6;
// Steps are as short as they can be, and this makes a change of alpha the cheapest.
constexpr double alpha_scale = 10;

/// What is asked of an interval, besides its probability: equal tails, or else only that much
/// regard for them.
using Aim = std::optional<double>;
constexpr Aim equal_tails = std::nullopt;

// Two numbers that are 0 when the belief is met. Quantiles give a slope even far from that.
Eigen::Vector2d misses(const Belief& belief, Aim aim, const Vector& log_counts) {
  const Vector counts = log_counts.array().exp();
  const std::span<const double> shapes(counts.data(), counts.size());
  const double wanted = belief.probability;
  if (belief.is_two_sided() && aim) {
    const auto logit = [](double share) { return std::log((share + 1e-9) / (1 + 1e-9 - share)); };
    const CheckedStatement checked = belief.check(shapes);
    return {logit(checked.probability) - logit(wanted),
            *aim * std::log((checked.below + 1e-6) / (checked.above + 1e-6))};
  }
  const LogGammaSum sum = belief.distribution(shapes);
  if (!belief.is_two_sided()) {
    const double miss = std::isfinite(belief.lower) ? sum.quantile(1 - wanted) - belief.lower
                                                    : sum.quantile(wanted) - belief.upper;
    return {std::asinh(miss / std::sqrt(sum.variance())), 0};
  }
  const double lower = sum.quantile((1 - wanted) / 2);
  const double upper = sum.quantile((1 + wanted) / 2);
  const double width = belief.upper - belief.lower;
  return {std::asinh((lower + upper - belief.lower - belief.upper) / width),
          std::log((upper - lower) / width)};
}

// A point has a coefficient for each corner of each belief, and last the log of alpha.
class Elicitation {
 public:
  Elicitation(std::vector<Belief> beliefs, const Table& data) : beliefs_(std::move(beliefs)) {
    for (const Belief& belief : beliefs_) {
      starts_.push_back(size());
      for (const Corner& corner : belief.corners) {
        patterns_.push_back(corner.cell);
      }
    }
    designs_ = group_patterns(statements_key, patterns_, data);
    for (const BlockDesign& design : designs_) {
      for (int feature = 0; feature < design.feature_count(); ++feature) {
        if (design.members(feature).empty()) {
          throw SettingError(
              statements_key,
              fmt::format("an odds ratio needs the cell ({}), which is a structural zero. Choose "
                          "other levels, or another baseline in data.levels.",
                          format_cell(patterns_[design.origin(feature)], data)));
        }
      }
    }
  }

  /// The prior that comes closest. Without an alpha, it is made lighter down to `light_enough`.
  [[nodiscard]] Elicited solve(std::optional<double> alpha, double light_enough) {
    is_alpha_free_ = !alpha;
    const double log_alpha = std::log(alpha.value_or(guess_alpha()));
    // An even table is a saddle point for a vague belief, so further starts are uneven.
    constexpr int start_count = 4;
    std::vector<Vector> ends;
    for (int start = 0; start < start_count; ++start) {
      ends.push_back(starting_point(start, log_alpha));
      if (descend(ends.back(), equal_tails)) {
        const bool is_plain = start == 0 && beliefs_.size() == 1;
        return finish(is_plain ? ends.back() : soften(ends.back(), light_enough));
      }
    }
    std::optional<Elicited> closest;
    const double headroom = alpha ? 0 : 0.2;
    // A free alpha would buy slightly better tails with a far heavier prior, so it is held at
    // first.
    for (int start = 0; start < 3 * start_count; ++start) {
      is_alpha_free_ = !alpha && start >= start_count;
      Vector point = start / start_count == 1 ? ends[start - start_count]
                                              : starting_point(start, log_alpha + headroom);
      descend(point, 0.3);
      descend(point, 0.03);
      if (descend(point, 0.0)) {
        return finish(point);
      }
      if (Elicited tried = finish(point); !closest || worst_miss(tried) < worst_miss(*closest)) {
        closest = std::move(tried);
      }
    }
    return *closest;
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(patterns_.size()); }
  [[nodiscard]] Vector part_of(const Vector& by_corner, std::size_t belief) const {
    return by_corner.segment(starts_[belief], std::ssize(beliefs_[belief].corners));
  }
  [[nodiscard]] std::vector<double> table_of(const BlockDesign& design, const Vector& point) const {
    return design.probabilities(design.select({point.data(), patterns_.size()}));
  }

  // The weight at which an even table is about as sure as the surest belief.
  [[nodiscard]] double guess_alpha() const {
    const Vector log_shares = log_counts(Vector::Zero(size() + 1));
    double alpha = 0;
    for (std::size_t index = 0; index < beliefs_.size(); ++index) {
      const Belief& belief = beliefs_[index];
      const auto corners = static_cast<double>(belief.corners.size());
      // Roughly the normal quantile.
      const double score = std::sqrt(-1.6 * std::log1p(-belief.probability * belief.probability));
      const double variance = std::pow((belief.upper - belief.lower) / (2 * score), 2) / corners;
      const double count = belief.is_two_sided() ? (1 / variance) + (0.5 / std::sqrt(variance)) : 1;
      alpha = std::max(alpha, count * std::exp(-part_of(log_shares, index).mean()));
    }
    return std::clamp(alpha, 10 * least_alpha, most_elicited_alpha / 10);
  }

  // The second start favours the baseline levels, and later ones are random.
  [[nodiscard]] Vector starting_point(int start, double log_alpha) const {
    Random random(1, Purpose::prior_draws, start);
    Vector point = Vector::Constant(size() + 1, log_alpha);
    for (int index = 0; index < size(); ++index) {
      const auto baselines = static_cast<double>(
          std::ranges::count(patterns_[index], 0, &CellPattern::value_type::second));
      point[index] = start < 2 ? 0.3 * start * baselines : 0.25 * start * random.normal();
    }
    return point;
  }

  [[nodiscard]] Vector log_counts(const Vector& point) const {
    Vector result(size());
    for (const BlockDesign& design : designs_) {
      for (int feature = 0; const double share : design.sums(table_of(design, point))) {
        result[design.origin(feature++)] = point[size()] + std::log(share);
      }
    }
    return result.cwiseMax(std::log(least_count));
  }

  [[nodiscard]] Vector residuals(const Vector& point, Aim aim) const {
    const Vector counts = log_counts(point);
    Vector result(2 * beliefs_.size());
    for (int index = 0; index < std::ssize(beliefs_); ++index) {
      result.segment<2>(2 * index) = misses(beliefs_[index], aim, part_of(counts, index));
    }
    return result;
  }

  [[nodiscard]] Matrix jacobian(const Vector& point, Aim aim, const Vector& residual) const {
    constexpr double nudge = 1e-5;
    const Vector counts = log_counts(point);
    Matrix by_count = Matrix::Zero(residual.size(), size());
    for (int index = 0; index < std::ssize(beliefs_); ++index) {
      for (int corner = 0; corner < std::ssize(beliefs_[index].corners); ++corner) {
        Vector moved = part_of(counts, index);
        moved[corner] += nudge;
        by_count.block<2, 1>(2 * index, starts_[index] + corner) =
            (misses(beliefs_[index], aim, moved) - residual.segment<2>(2 * index)) / nudge;
      }
    }
    Matrix slopes = Matrix::Zero(size(), size() + 1);
    slopes.col(size()).setConstant(is_alpha_free_ ? alpha_scale : 0);
    for (const BlockDesign& design : designs_) {
      const std::vector<double> table = table_of(design, point);
      const std::vector<double> shares = design.sums(table);
      const int features = design.feature_count();
      for (int entry = 0; const double covariance : design.covariance(table)) {
        const int row = entry / features;
        slopes(design.origin(row), design.origin(entry++ % features)) = covariance / shares[row];
      }
    }
    return by_count * slopes;
  }

  // Levenberg and Marquardt's method, in the form for more unknowns than equations.
  bool descend(Vector& point, Aim aim) const {
    Vector residual = residuals(point, aim);
    double damping = 0.1;
    int slow_steps = 0;
    for (int iteration = 0; iteration < 80 && slow_steps < 5 && residual.norm() > tolerance;
         ++iteration) {
      const Matrix slopes = jacobian(point, aim, residual);
      const double before = residual.norm();
      for (int trial = 0; trial < 12 && residual.norm() >= before; ++trial) {
        Matrix gram = slopes * slopes.transpose();
        gram.diagonal().array() += damping * before;
        Vector step = -slopes.transpose() * gram.ldlt().solve(residual);
        step[size()] *= alpha_scale;
        Vector next = point + step / std::max(1.0, step.cwiseAbs().maxCoeff() / 2);
        if (is_alpha_free_) {
          next[size()] =
              std::clamp(next[size()], std::log(2 * least_alpha), std::log(most_elicited_alpha));
        }
        const Vector moved = next.allFinite() ? residuals(next, aim) : residual;
        damping *= moved.norm() < before ? 0.3 : 5;
        if (moved.norm() < before) {
          point = next;
          residual = moved;
        }
      }
      slow_steps = residual.norm() > 0.99 * before ? slow_steps + 1 : 0;
    }
    return residual.norm() <= tolerance;
  }

  // Takes back what the start put into the table and the beliefs do not ask for.
  [[nodiscard]] Vector flatten(Vector point) const {
    const auto unevenness = [this](const Vector& at) {
      double sum = 0;
      for (const BlockDesign& design : designs_) {
        for (const double cell : table_of(design, at)) {
          sum += cell > 0 ? cell * std::log(cell) : 0;
        }
      }
      return sum;
    };
    double shrinkage = 0.5;
    for (int round = 0; round < 6; ++round) {
      Vector next = point;
      next.head(size()) *= 1 - shrinkage;
      if (descend(next, equal_tails) && unevenness(next) < unevenness(point)) {
        point = next;
      } else {
        shrinkage /= 2;
      }
    }
    return point;
  }

  // Of the many priors that meet the beliefs, one that says little else: light, and then even.
  [[nodiscard]] Vector soften(Vector point, double light_enough) {
    is_alpha_free_ = false;
    double too_light = std::log(light_enough);
    while (point[size()] - too_light > 0.02) {
      Vector next = point;
      next[size()] = (point[size()] + too_light) / 2;
      if (descend(next, equal_tails)) {
        point = next;
      } else {
        too_light = next[size()];
      }
    }
    return flatten(point);
  }

  [[nodiscard]] Elicited finish(const Vector& point) const {
    Elicited elicited{.part = {}, .alpha = std::exp(point[size()])};
    for (const BlockDesign& design : designs_) {
      elicited.part.blocks.push_back(design.block(table_of(design, point)));
    }
    const Vector counts = log_counts(point).array().exp();
    for (std::size_t index = 0; const Belief& belief : beliefs_) {
      elicited.part.terms.push_back(variables_of(belief.corners.front().cell));
      elicited.statements.push_back(
          belief.check({counts.data() + starts_[index++], belief.corners.size()}));
    }
    return elicited;
  }

  std::vector<Belief> beliefs_;
  std::vector<CellPattern> patterns_;
  // Each belief's first pattern.
  std::vector<int> starts_;
  std::vector<BlockDesign> designs_;
  bool is_alpha_free_ = true;
};

}  // namespace

double worst_miss(const Elicited& elicited) {
  double worst = 0;
  for (const CheckedStatement& statement : elicited.statements) {
    worst = std::max(worst, std::abs(statement.probability - statement.wanted));
  }
  return worst;
}

Elicited elicit(std::vector<Belief> beliefs, const Table& data, std::optional<double> alpha,
                double light_enough) {
  return Elicitation(std::move(beliefs), data)
      .solve(alpha, alpha ? most_elicited_alpha : light_enough);
}

}  // namespace primejump
