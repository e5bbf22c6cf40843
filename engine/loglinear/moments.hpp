#pragma once

#include <memory>
#include <optional>
#include <span>

#include <boost/container/static_vector.hpp>

#include <primejump/graphs/cover.hpp>

#include "loglinear/design.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

class Identification;

/// The statistic that is 1 where each of some variables has its level. There is room for the
/// product of two terms of any design that is small enough to fit.
using Pattern = boost::container::static_vector<AtLevel, 24>;

/// The expectations of a design's statistics under given parameters, by some method.
class Moments {
 public:
  Moments() = default;
  Moments(const Moments&) = delete;
  Moments(Moments&&) = delete;
  Moments& operator=(const Moments&) = delete;
  Moments& operator=(Moments&&) = delete;
  virtual ~Moments() = default;

  /// Sets the mean of each statistic, and returns the log of the sum over cells of exp(the linear
  /// predictor). The intercept is taken as 0. The methods below refer to this distribution.
  virtual double evaluate(std::span<const double> parameters, std::span<double> means) = 0;
  /// `scale` times the mean of each product of two statistics, in a lower triangle by column.
  virtual void fill_products(double scale, std::span<double> matrix) = 0;
  /// The mean product of each statistic with each of up to batch_width patterns, as a batch.
  virtual void fill_products(std::span<const Pattern> patterns, std::span<double> batch) = 0;
  virtual void fill_means(std::span<const Pattern> patterns, std::span<double> means) = 0;
};

/// How to get a design's moments, and roughly how many microseconds that takes.
struct Method {
  /// Unset for the joint table.
  std::optional<JunctionTree> tree{};
  double cells = 0;
  double evaluation_cost = 0;
  /// Of the products and their Cholesky factor.
  double information_cost = 0;

  [[nodiscard]] double fit_cost() const;
};

/// The cheaper of the joint table and a junction tree, or nothing if both have more than
/// `most_cells`.
[[nodiscard]] std::optional<Method> choose_method(const Design& design, double most_cells);

/// The same for a table that may have impossible cells.
[[nodiscard]] std::optional<Method> choose_method(const Design& design, const Margins& margins,
                                                  double most_cells);

/// A chordal cover of the design's generators and of the table's ties among its variables.
[[nodiscard]] std::optional<JunctionTree> cover_of(const Design& design, const Margins& margins,
                                                   double most_cells);

/// As choose_method, given the design's chordal cover if it has one within the limit.
[[nodiscard]] std::optional<Method> choose_method(const Design& design, double most_cells,
                                                  const std::optional<JunctionTree>& cover);

/// Whether the joint table is so small that a cover is not worth finding.
[[nodiscard]] bool is_small_table(const Design& design, double most_cells);

/// Holds either kind, and reuses its memory from design to design.
class MomentsStore {
 public:
  MomentsStore();
  MomentsStore(const MomentsStore&) = delete;
  MomentsStore(MomentsStore&&) noexcept;
  MomentsStore& operator=(const MomentsStore&) = delete;
  MomentsStore& operator=(MomentsStore&&) noexcept;
  ~MomentsStore();

  /// Valid until the next call, and while the design is unchanged.
  Moments& prepare(const Design& design, const Method& method);
  /// The same on the possible cells, and for the identified parameters. The method must hold the
  /// ties.
  Moments& prepare(const Design& design, const Method& method, const Support& support,
                   const Identification& identification);

 private:
  struct Kinds;

  std::unique_ptr<Kinds> kinds_;
};

}  // namespace primejump
