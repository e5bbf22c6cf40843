#include <primejump/samplers/random.hpp>

#include <cmath>

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>

#include <primejump/graphs/variable_set.hpp>

namespace primejump {

struct Random::Engine {
  boost::random::mt19937_64 twister;
};

Random::Random(std::uint64_t seed, Purpose purpose, std::uint64_t index)
    : engine_(std::make_unique<Engine>(Engine{boost::random::mt19937_64(
          mix_bits(mix_bits(mix_bits(seed) + static_cast<std::uint64_t>(purpose)) + index))})) {}

Random::Random(Random&&) noexcept = default;
Random& Random::operator=(Random&&) noexcept = default;
Random::~Random() = default;

void Random::refill() {
  for (auto& word : buffer_) {
    word = engine_->twister();
  }
  next_ = 0;
}

double Random::exponential() { return boost::random::exponential_distribution<>()(*this); }

double Random::normal() { return boost::random::normal_distribution<>()(*this); }

// Marsaglia and Tsang's method, which Boost.Random lacks.
double Random::gamma_variate(double shape) {
  const double centre = shape - (1.0 / 3);
  const double spread = 1 / std::sqrt(9 * centre);
  while (true) {
    const double deviate = normal();
    const double step = spread * deviate;
    if (step <= -1) {
      continue;
    }
    const double excess = step * (3 + (step * (3 + step)));  // (1 + step)^3 - 1
    const double square = deviate * deviate;
    const double level = uniform();
    if (level < 1 - (0.0331 * square * square) ||
        std::log(level) < (square / 2) + (centre * ((3 * std::log1p(step)) - excess))) {
      return centre * (1 + step) * (1 + step) * (1 + step);
    }
  }
}

// A small shape uses Gamma(a) = Gamma(a + 1) * U^(1/a).
double Random::log_gamma_variate(double shape) {
  const double shift = shape < 1 ? -exponential() / shape : 0;
  return std::log(gamma_variate(shape < 1 ? shape + 1 : shape)) + shift;
}

}  // namespace primejump
