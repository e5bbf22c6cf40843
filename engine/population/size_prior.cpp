#include "population/size_prior.hpp"

#include <cmath>

#include <fmt/core.h>

#include <primejump/samplers/log_math.hpp>

#include "text.hpp"

namespace primejump {

double mean_of(const SizePrior& prior) { return prior.shape / prior.rate; }

double sd_of(const SizePrior& prior) { return std::sqrt(mean_of(prior) * (1 + (1 / prior.rate))); }

std::string setting_of(const SizePrior& prior) {
  if (is_proper(prior)) {
    return fmt::format("{{mean: {:.12g}, sd: {:.12g}}}", mean_of(prior), sd_of(prior));
  }
  return prior.shape == 0 ? "inverse" : "inverse_square";
}

std::string describe(const SizePrior& prior) {
  if (is_proper(prior)) {
    return fmt::format("of mean {} and SD {}", with_commas(std::round(mean_of(prior))),
                       with_commas(std::round(sd_of(prior))));
  }
  return prior.shape == 0 ? "1/N" : "1/N^2";
}

double log_prior_of_size(const SizePrior& prior, double log_size) {
  if (is_proper(prior)) {
    const double size = std::exp(log_size);
    return log_gamma(size + prior.shape) - log_gamma(size + 1) - (size * std::log1p(prior.rate));
  }
  return prior.shape == 0 ? -log_size : (-2 * log_size) - std::log1p(-std::exp(-log_size));
}

}  // namespace primejump
