#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "loglinear/identification.hpp"
#include "loglinear/moments.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// Moments in which each dropped statistic has mean 0 and a row of the identity for its products.
/// Newton's method then leaves its parameter alone, and the determinant is that of the others.
class IdentifiedMoments final : public Moments {
 public:
  /// Both must stay as they are while this is in use.
  void prepare(Moments& all, std::span<const Identification::Dropped> dropped, std::size_t size) {
    all_ = &all;
    dropped_ = dropped;
    size_ = size;
  }

  double evaluate(std::span<const double> parameters, std::span<double> means) override {
    const double log_sum = all_->evaluate(parameters, means);
    std::ranges::for_each(dropped_, [&](const auto& each) { means[each.parameter] = 0; });
    return log_sum;
  }

  void fill_products(double scale, std::span<double> matrix) override {
    all_->fill_products(scale, matrix);
    for (const Identification::Dropped& each : dropped_) {
      const std::size_t own = each.parameter;
      for (std::size_t other = 0; other < size_; ++other) {
        matrix[(std::min(own, other) * size_) + std::max(own, other)] = own == other ? 1 : 0;
      }
    }
  }

  void fill_products(std::span<const Pattern> patterns, std::span<double> batch) override {
    all_->fill_products(patterns, batch);
    for (const Identification::Dropped& each : dropped_) {
      std::ranges::fill(batch.subspan(each.parameter * batch_width, batch_width), 0.0);
    }
  }

  void fill_means(std::span<const Pattern> patterns, std::span<double> means) override {
    all_->fill_means(patterns, means);
  }

 private:
  Moments* all_ = nullptr;
  std::span<const Identification::Dropped> dropped_;
  std::size_t size_ = 0;
};

}  // namespace primejump
