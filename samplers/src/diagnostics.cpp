// Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and
// localization: an improved R-hat for assessing convergence of MCMC". Corner cases follow R's
// `posterior`.

#include <primejump/samplers/diagnostics.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include <Eigen/Core>
#include <boost/math/distributions/normal.hpp>
#include <unsupported/Eigen/FFT>

namespace primejump {
namespace {

using Draws = std::span<const double>;

constexpr std::size_t shortest_half_for_rhat = 2;
constexpr std::size_t shortest_half_for_ess = 3;

Eigen::Map<const Eigen::ArrayXd> as_array(Draws draws) { return {draws.data(), std::ssize(draws)}; }

/// A half chain of any values.
class RealHalf {
 public:
  /// About as many lags as cost one FFT.
  static constexpr std::size_t direct_lags = 128;

  // Measuring from the first draw leaves a constant half exactly zero.
  explicit RealHalf(Draws draws) : centred_(as_array(draws) - draws.front()) {
    const double offset = centred_.mean();
    centred_ -= offset;
    mean_ = draws.front() + offset;
  }

  [[nodiscard]] std::size_t size() const { return centred_.size(); }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double centred(std::size_t index) const { return centred_[index]; }
  /// The sum of centred(i) * centred(i + lag).
  [[nodiscard]] double lagged_sum(std::size_t lag) const {
    return (centred_.head(size() - lag) * centred_.tail(size() - lag)).sum();
  }

 private:
  Eigen::ArrayXd centred_;
  double mean_ = 0;
};

/// A half chain of two values, recoded as bits, so that a lag costs one count per 64 draws.
class BinaryHalf {
 public:
  static constexpr std::size_t direct_lags = 768;

  /// Nothing if a draw is neither of the two values.
  static std::optional<BinaryHalf> pack(Draws draws, double zero, double one) {
    BinaryHalf half(draws.size());
    for (std::size_t start = 0; start < draws.size(); start += word_bits) {
      const Draws block = draws.subspan(start, std::min(word_bits, draws.size() - start));
      std::uint64_t bits = 0;
      int zeros = 0;
      for (const double draw : std::views::reverse(block)) {
        bits = 2 * bits + static_cast<std::uint64_t>(draw == one);
        zeros += static_cast<int>(draw == zero);
      }
      const int ones = std::popcount(bits);
      if (zeros + ones < std::ssize(block)) {
        return std::nullopt;
      }
      half.words_[start / word_bits] = bits;
      half.ones_ += ones;
    }
    return half;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double mean() const { return ones_ / size_; }
  [[nodiscard]] double centred(std::size_t index) const { return (bits_from(index) & 1U) - mean(); }
  [[nodiscard]] double lagged_sum(std::size_t lag) const {
    if (ones_ == 0 || ones_ == size_) {
      return 0;
    }
    std::int64_t both = 0;
    for (std::size_t word = 0; word * word_bits + lag < size_; ++word) {
      both += std::popcount(words_[word] & bits_from(word * word_bits + lag));
    }
    const double ones_in_pairs = 2 * ones_ - count_ones(0, lag) - count_ones(size_ - lag, lag);
    return both - mean() * (ones_in_pairs - mean() * (size_ - lag));
  }

 private:
  static constexpr std::size_t word_bits = 64;

  // A spare word of zeros lets bits_from() read past the end.
  explicit BinaryHalf(std::size_t size) : words_(size / word_bits + 2), size_(size) {}

  [[nodiscard]] std::uint64_t bits_from(std::size_t index) const {
    const std::size_t word = index / word_bits;
    const std::size_t shift = index % word_bits;
    return (words_[word] >> shift) | (words_[word + 1] << 1U << (word_bits - 1 - shift));
  }
  [[nodiscard]] int count_ones(std::size_t start, std::size_t length) const {
    int ones = 0;
    for (std::size_t done = 0; done < length; done += word_bits) {
      const std::size_t surplus = word_bits - std::min(word_bits, length - done);
      ones += std::popcount(bits_from(start + done) << surplus);
    }
    return ones;
  }

  std::vector<std::uint64_t> words_;
  std::size_t size_;
  double ones_ = 0;
};

/// R-hat and ESS from half chains of at least two draws.
template <typename Half>
class SplitChains {
 public:
  explicit SplitChains(std::vector<Half> halves)
      : halves_(std::move(halves)), length_(halves_.front().size()) {
    Eigen::ArrayXd means(halves_.size());
    std::ranges::transform(halves_, means.begin(), &Half::mean);
    means -= halves_.front().mean();
    const double between = (means - means.mean()).square().sum() / (means.size() - 1);
    const double squares = mean_lagged_sum(0);
    within_ = squares / (length_ - 1);
    total_ = squares / length_ + between;
  }

  [[nodiscard]] std::optional<double> rhat() const {
    if (total_ == 0) {
      return std::nullopt;
    }
    return within_ > 0 ? std::sqrt(total_ / within_) : std::numeric_limits<double>::infinity();
  }

  [[nodiscard]] std::optional<double> ess() const {
    if (total_ == 0 || length_ < shortest_half_for_ess) {
      return std::nullopt;
    }
    const double draws = length_ * halves_.size();
    return draws / std::max(autocorrelation_time(), 1 / std::log10(draws));
  }

 private:
  /// Geyer's initial monotone sequence, over sums of an even lag and the next.
  [[nodiscard]] double autocorrelation_time() const {
    std::vector<double> transformed;
    const auto correlation = [&](std::size_t lag) {
      if (lag == Half::direct_lags) {
        transformed = all_mean_lagged_sums();
      }
      const double sum = transformed.empty() ? mean_lagged_sum(lag) : transformed[lag];
      return 1 - (within_ - sum / length_) / total_;
    };

    double even = 1;
    double pair = even + correlation(1);
    double smallest_pair = pair;
    double sum_of_pairs = 0;
    std::size_t lag = 0;
    while (pair > 0 && lag + 5 < length_) {
      smallest_pair = std::min(smallest_pair, pair);
      sum_of_pairs += smallest_pair;
      lag += 2;
      even = correlation(lag);
      pair = even + correlation(lag + 1);
    }
    if (lag == 0) {
      return 2;
    }
    return 2 * sum_of_pairs - 1 + (pair < 0 ? std::max(even, 0.0) : even);
  }

  [[nodiscard]] double mean_lagged_sum(std::size_t lag) const {
    double sum = 0;
    for (const Half& half : halves_) {
      sum += half.lagged_sum(lag);
    }
    return sum / halves_.size();
  }

  /// The inverse transform of the mean power spectrum. The padding keeps lags from wrapping round.
  [[nodiscard]] std::vector<double> all_mean_lagged_sums() const {
    Eigen::FFT<double> fft;
    fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
    std::vector<double> padded(std::bit_ceil(2 * length_));
    std::vector<std::complex<double>> spectrum(padded.size() / 2 + 1);
    std::vector<std::complex<double>> power(spectrum.size());
    for (const Half& half : halves_) {
      if (half.lagged_sum(0) == 0) {
        continue;
      }
      for (std::size_t index = 0; index < length_; ++index) {
        padded[index] = half.centred(index);
      }
      fft.fwd(spectrum.data(), padded.data(), std::ssize(padded));
      for (std::size_t index = 0; index < power.size(); ++index) {
        power[index] += std::norm(spectrum[index]) / halves_.size();
      }
    }
    fft.inv(padded.data(), power.data(), std::ssize(padded));
    return padded;
  }

  std::vector<Half> halves_;
  std::size_t length_;
  // The mean variance within a half, and the estimate of the variance of the target.
  double within_ = 0;
  double total_ = 0;
};

std::size_t chain_length(Series chains) {
  const std::size_t length = chains.empty() ? 0 : chains.front().size();
  if (std::ranges::any_of(chains, [&](const auto& chain) { return chain.size() != length; })) {
    throw std::invalid_argument("Diagnostics need chains of equal length.");
  }
  return length;
}

/// Both halves of every chain, without the middle draw of an odd length.
std::vector<Draws> split(Series chains) {
  std::vector<Draws> halves;
  for (const Draws chain : chains) {
    halves.push_back(chain.first(chain.size() / 2));
    halves.push_back(chain.last(chain.size() / 2));
  }
  return halves;
}

SplitChains<RealHalf> as_real(const std::vector<Draws>& halves) {
  return SplitChains(std::vector<RealHalf>(halves.begin(), halves.end()));
}

/// Nothing if the draws take more than two values.
std::optional<SplitChains<BinaryHalf>> as_binary(const std::vector<Draws>& halves) {
  const double zero = halves.front().front();
  // Until another value turns up, one that no draw equals.
  double one = std::numeric_limits<double>::quiet_NaN();
  std::vector<BinaryHalf> packed;
  for (const Draws draws : halves) {
    if (std::isnan(one)) {
      const auto other = std::ranges::find_if(draws, [&](double draw) { return draw != zero; });
      one = other == draws.end() ? one : *other;
    }
    auto half = BinaryHalf::pack(draws, zero, one);
    if (!half) {
      return std::nullopt;
    }
    packed.push_back(std::move(*half));
  }
  return SplitChains(std::move(packed));
}

/// Draws grouped by value, so that sorting and quantiles cost nothing for a repeated one.
class TieGroups {
 public:
  explicit TieGroups(const std::vector<Draws>& halves) : length_(halves.front().size()) {
    std::unordered_map<double, int> group_of_value;
    group_of_draw_.reserve(halves.size() * length_);
    for (const Draws draws : halves) {
      for (const double draw : draws) {
        const auto [entry, is_new] = group_of_value.try_emplace(draw, std::ssize(groups_));
        if (is_new) {
          groups_.push_back({.value = draw, .index = entry->second});
        }
        ++groups_[entry->second].count;
        group_of_draw_.push_back(entry->second);
      }
    }
  }

  /// Replaces every draw by its distance from the centre.
  void fold(double centre) {
    for (Group& group : groups_) {
      group.value = std::abs(group.value - centre);
    }
  }

  /// The normal quantiles of (rank - 3/8) / (draws + 1/4), with tied draws at their mean rank.
  [[nodiscard]] SplitChains<RealHalf> normal_scores() {
    using NoPromotion = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const boost::math::normal_distribution<double, NoPromotion> normal;
    std::ranges::sort(groups_, {}, &Group::value);
    std::vector<double> score_of_group(groups_.size());
    double below = 0;
    for (auto first = groups_.begin(); first != groups_.end();) {
      // Folding can tie two groups.
      auto last = first;
      double tied = 0;
      for (; last != groups_.end() && last->value == first->value; ++last) {
        tied += last->count;
      }
      const double rank = below + (tied + 1) / 2;
      const double score = quantile(normal, (rank - 0.375) / (group_of_draw_.size() + 0.25));
      for (; first != last; ++first) {
        score_of_group[first->index] = score;
      }
      below += tied;
    }

    std::vector<RealHalf> halves;
    std::vector<double> scores(length_);
    for (std::size_t start = 0; start < group_of_draw_.size(); start += length_) {
      std::ranges::transform(std::span(group_of_draw_).subspan(start, length_), scores.begin(),
                             [&](int group) { return score_of_group[group]; });
      halves.emplace_back(scores);
    }
    return SplitChains(std::move(halves));
  }

 private:
  struct Group {
    double value = 0;
    int index = 0;
    int count = 0;
  };

  std::size_t length_;
  std::vector<Group> groups_;
  std::vector<int> group_of_draw_;
};

double median(Series chains) {
  std::vector<double> draws;
  for (const auto& chain : chains) {
    draws.insert(draws.end(), chain.begin(), chain.end());
  }
  const auto middle = draws.begin() + std::ssize(draws) / 2;
  std::ranges::nth_element(draws, middle);
  return draws.size() % 2 == 1 ? *middle
                               : std::midpoint(*std::max_element(draws.begin(), middle), *middle);
}

double variance(Series chains) {
  const double draws = chains.size() * chains.front().size();
  const double origin = chains.front().front();
  double offset = 0;
  for (const auto& chain : chains) {
    offset += (as_array(chain) - origin).sum() / draws;
  }
  double squares = 0;
  for (const auto& chain : chains) {
    squares += (as_array(chain) - origin - offset).square().sum();
  }
  return squares / (draws - 1);
}

}  // namespace

Convergence diagnose(Series chains) {
  if (chain_length(chains) / 2 < shortest_half_for_rhat) {
    return {};
  }
  const std::vector<Draws> halves = split(chains);
  // Ranking or folding two values is an affine map, which changes neither diagnostic.
  if (const auto binary = as_binary(halves)) {
    return {.rhat = binary->rhat(), .ess = binary->ess()};
  }
  if (!std::ranges::all_of(chains, [](Draws chain) { return as_array(chain).allFinite(); })) {
    return {};
  }
  TieGroups groups(halves);
  const auto bulk = groups.normal_scores();
  groups.fold(median(chains));
  return {.rhat = std::max(bulk.rhat(), groups.normal_scores().rhat()), .ess = bulk.ess()};
}

double standard_error_of_mean(Series chains) {
  const std::size_t length = chain_length(chains);
  if (length * chains.size() < 2) {
    return 0;
  }
  const double spread = variance(chains);
  if (spread == 0 || length / 2 < shortest_half_for_ess) {
    return std::sqrt(spread / chains.size());
  }
  const std::vector<Draws> halves = split(chains);
  const auto binary = as_binary(halves);
  const std::optional<double> ess = binary ? binary->ess() : as_real(halves).ess();
  // It is undefined when only the middle draws, which splitting drops, differ from the rest.
  return std::sqrt(spread / ess.value_or(length * chains.size()));
}

}  // namespace primejump
