#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

namespace primejump {

/// What a stream is for. Streams that differ in seed, purpose or index are independent.
enum class Purpose : std::uint8_t {
  chain,
  prior_chain,
  integral,
  resampling,
  first_search,
  parameters,
  predictive_check,
  prior_draws,
  conditioning,
  imputation
};

/// A reproducible random stream, and a uniform random bit generator.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(std::uint64_t seed, Purpose purpose, std::uint64_t index);
  Random(const Random&) = delete;
  Random(Random&&) noexcept;
  Random& operator=(const Random&) = delete;
  Random& operator=(Random&&) noexcept;
  ~Random();

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() {
    if (next_ == buffer_.size()) [[unlikely]] {
      refill();
    }
    return buffer_[next_++];
  }

  /// Uniform on [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>((*this)() >> 11U)) * 0x1p-53;
  }
  /// Uniform on 0 to count - 1.
  int below(int count) { return static_cast<int>(uniform() * count); }
  double exponential();
  double normal();
  /// For a shape of at least 1.
  double gamma_variate(double shape);
  /// The logarithm of a Gamma(shape) variate, finite even where the variate would round to 0.
  double log_gamma_variate(double shape);

  /// True with probability min(1, exp(log_ratio)).
  bool accept(double log_ratio) {
    // Nothing that happens once in e^40 tries is worth a draw.
    return log_ratio >= 0 || (log_ratio > -40 && exponential() > -log_ratio);
  }

 private:
  struct Engine;

  void refill();

  std::unique_ptr<Engine> engine_;
  std::array<result_type, 128> buffer_{};
  std::size_t next_ = buffer_.size();
};

}  // namespace primejump
