#include "parameters/model_sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <unordered_map>

#include <primejump/parameters/average.hpp>

namespace primejump {

std::vector<double> thin_weights(std::span<const double> weights, int count) {
  std::vector<double> thinned(weights.begin(), weights.end());
  if (std::ranges::count_if(weights, [](double weight) { return weight > 0; }) > count) {
    const double step = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
    double reached = 0;
    for (double& weight : thinned) {
      const double before = std::round(reached / step);
      reached += weight;
      weight = step * (std::round(reached / step) - before);
    }
  }
  return thinned;
}

std::vector<WeightedModel> sample_unlisted(const Result& result) {
  constexpr double models_for_all = 200;
  constexpr double negligible = 1e-6;
  if (result.unlisted_probability < negligible) {
    return {};
  }
  constexpr int listed = -1;
  std::unordered_map<Model, int> numbers;
  for (const RankedModel& ranked : result.models) {
    numbers.emplace(ranked.model, listed);
  }
  std::vector<const Model*> models;
  std::vector<double> weights;
  double total = 0;
  for (const std::vector<Draw>& chain : result.draws) {
    for (const Draw& draw : chain) {
      const auto [entry, is_new] = numbers.try_emplace(draw.model, models.size());
      if (is_new) {
        models.push_back(&draw.model);
        weights.push_back(0);
      }
      if (entry->second != listed) {
        weights[entry->second] += std::exp(draw.log_weight);
        total += std::exp(draw.log_weight);
      }
    }
  }
  weights = thin_weights(weights,
                         static_cast<int>(std::ceil(models_for_all * result.unlisted_probability)));
  std::vector<WeightedModel> sample;
  for (std::size_t index = 0; index < models.size(); ++index) {
    if (weights[index] > 0) {
      sample.push_back({*models[index], result.unlisted_probability * weights[index] / total});
    }
  }
  return sample;
}

std::vector<WeightedModel> weighted_models(const Result& result) {
  std::vector<WeightedModel> models(result.models.size());
  std::ranges::transform(result.models, models.begin(), [](const RankedModel& ranked) {
    return WeightedModel{ranked.model, ranked.probability};
  });
  std::ranges::move(sample_unlisted(result), std::back_inserter(models));
  return models;
}

}  // namespace primejump
