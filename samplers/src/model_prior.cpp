#include <primejump/samplers/model_prior.hpp>

#include <cmath>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

// Beyond this, differences of log-gamma lose the digits that tell models apart.
constexpr double largest_shape = 1e9;

double log_beta(double first, double second) {
  return log_gamma(first) + log_gamma(second) - log_gamma(first + second);
}

}  // namespace

ModelPrior ModelPrior::inclusion_probability(double probability) {
  if (std::isnan(probability) || probability <= 0 || probability >= 1) {
    throw SettingError("prior.models.inclusion_probability",
                       fmt::format("{} is not strictly between 0 and 1. To fix a term in or out, "
                                   "use search.require or search.forbid.",
                                   probability));
  }
  return {Kind::inclusion_probability, probability, 1 - probability};
}

ModelPrior ModelPrior::beta_binomial(double included, double excluded) {
  for (const double shape : {included, excluded}) {
    if (std::isnan(shape) || shape <= 0 || shape > largest_shape) {
      throw SettingError("prior.models.beta_binomial",
                         fmt::format("{} is out of range. Give two numbers above 0 and up to {:g}, "
                                     "such as [1, 1].",
                                     shape, largest_shape));
    }
  }
  return {Kind::beta_binomial, included, excluded};
}

ModelPrior ModelPrior::uniform() { return {Kind::uniform, 0.5, 0.5}; }

ModelPrior ModelPrior::usual(int variable_count) {
  constexpr int most_with_even_odds = 10;
  return variable_count <= most_with_even_odds ? ModelPrior() : beta_binomial(1, 3);
}

double ModelPrior::log_weight(Choices choices) const {
  if (kind_ == Kind::inclusion_probability) {
    return (choices.included * std::log(included_)) + (choices.excluded * std::log(excluded_));
  }
  if (kind_ == Kind::beta_binomial) {
    return log_beta(included_ + choices.included, excluded_ + choices.excluded) -
           log_beta(included_, excluded_);
  }
  return 0;
}

}  // namespace primejump
