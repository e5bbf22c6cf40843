#include <algorithm>
#include <cmath>

#include "io/setting_kinds.hpp"
#include "population/size_prior.hpp"

namespace primejump {
namespace {

constexpr const char* example = "{mean: 5000, sd: 2000}";

// The sampler needs a whole shape, so the SD is the nearest that one gives.
SizePrior proper_prior(const Field& field) {
  double mean = 0;
  double sd = 0;
  for (const Field& entry : field.map(example)) {
    if (entry.name() != "mean" && entry.name() != "sd") {
      entry.fail(fmt::format("a prior on the size has a mean and an sd, as in {}.", example));
    }
    (entry.name() == "mean" ? mean : sd) = entry.number();
  }
  constexpr double most_mean = 1e15;
  if (mean < 1 || mean > most_mean || sd <= 0) {
    field.fail(fmt::format("give a mean from 1 to 1e15 and a positive sd, as in {}.", example));
  }
  constexpr double most_shape = 1e6;
  const auto sd_at = [mean](double shape) { return std::sqrt(mean + (mean * mean / shape)); };
  if (sd < sd_at(most_shape + 0.5) || sd > sd_at(0.5)) {
    field.fail(fmt::format(
        "with this mean a negative binomial prior has an sd from {:.6g} to {:.6g}. Give one in "
        "that range, or use inverse for a vague prior.",
        sd_at(most_shape), sd_at(1)));
  }
  const double shape = std::clamp(std::round(mean * mean / ((sd * sd) - mean)), 1.0, most_shape);
  return {.shape = static_cast<int>(shape), .rate = shape / mean};
}

SizePrior read_prior(const Field& field) {
  if (field.is(YamlValue::Kind::map)) {
    return proper_prior(field);
  }
  for (const SizePrior& prior : {inverse_prior, inverse_square_prior}) {
    if (field.is(YamlValue::Kind::scalar) && field.text() == setting_of(prior)) {
      return prior;
    }
  }
  field.expected(fmt::format("inverse, inverse_square, or a prior such as {}", example));
}

}  // namespace

std::vector<Setting> population_settings(Config& config) {
  PopulationOptions& options = config.problem.population;
  return {plain("population.all_lists_term", options.all_lists_term),
          {.key = "population.prior",
           .read = [&options](const Field& field) { options.prior = read_prior(field); },
           .write = [&options] { return setting_of(options.prior); }}};
}

}  // namespace primejump
