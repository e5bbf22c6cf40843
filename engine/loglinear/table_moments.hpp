#pragma once

#include <cstdint>
#include <vector>

#include "loglinear/grid.hpp"
#include "loglinear/moments.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// Yates's transforms on the joint table give every moment at once, and the rest is look-ups.
class TableMoments final : public Moments {
 public:
  void prepare(const Design& design);
  /// Until the next design, gives the impossible cells no weight.
  void rule_out(const Support& support);

  double evaluate(std::span<const double> parameters, std::span<double> means) override;
  void fill_products(double scale, std::span<double> matrix) override;
  void fill_products(std::span<const Pattern> patterns, std::span<double> batch) override;
  void fill_means(std::span<const Pattern> patterns, std::span<double> means) override;

 private:
  /// A pattern's cell, and its levels packed into a bit field for each variable.
  struct Packed {
    int cell = 0;
    std::uint64_t levels = 0;
    std::uint64_t fields = 0;
  };

  [[nodiscard]] Packed extended(Packed packed, AtLevel setting) const;
  [[nodiscard]] Packed pack(const Pattern& pattern) const;
  /// The sum of the cells that have both patterns.
  [[nodiscard]] double joint_sum(const Packed& first, const Packed& second) const;

  Grid grid_;
  bool is_binary_ = true;
  // Where each variable's field starts, and one more.
  std::vector<int> shifts_;
  // By bit of the packed levels: what it adds to a cell.
  std::vector<int> bit_strides_;
  std::vector<Packed> statistics_;
  std::vector<int> impossible_;
  AlignedVector<double> sums_;
};

}  // namespace primejump
