#include <algorithm>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>

#include "evidence/verifier.hpp"

// How a Verifier turns its measurements into an estimate of every integral.

namespace primejump {
namespace {

// For any table, and for a uniform one. Symptoms were fitted on those, and say less about others.
constexpr std::array small_scatter{0.4, 0.1};
constexpr std::array large_scatter{1.0, 0.8};
constexpr std::size_t most_references = 64;

}  // namespace

int Verifier::nearest(const Symptoms& symptoms, std::span<const int> references) const {
  int best = none;
  double least = std::pow(symptoms.distance({}), 2);
  for (const int index : references) {
    const Integral& reference = integrals_[index];
    const double distance = symptoms.distance(reference.symptoms);
    // A rough measurement of a neighbour can say less than the symptoms alone.
    const double noise = reference.is_measured() ? reference.pooled.variance : 0;
    if (const double variance = (distance * distance) + noise; variance < least) {
      least = variance;
      best = index;
    }
  }
  return best;
}

void Verifier::calibrate(Side side) {
  std::vector<Calibration::Case> small;
  for (const Integral& integral : integrals_) {
    if (integral.side == side && integral.is_measured() && !integral.symptoms.is_large) {
      small.push_back({integral.symptoms, integral.pooled.value, integral.pooled.variance});
    }
  }
  std::vector<Calibration::Case> large;
  std::vector<int> references;
  std::vector<int> direct;
  for (const int index : landmarks_) {
    const Integral& integral = integrals_[index];
    if (integral.side != side) {
      continue;
    }
    if ((integral.is_measured() || integral.is_base) && references.size() < most_references) {
      references.push_back(index);
    }
    if (!integral.is_measured()) {
      continue;
    }
    Calibration::Case known{integral.symptoms, integral.pooled.value, integral.pooled.variance};
    int other = integral.base;
    if (other == none) {
      other = nearest(integral.symptoms, direct);
      direct.push_back(index);
      if (other == none) {
        continue;
      }
      known.residual -= integrals_[other].pooled.value;
      known.variance += integrals_[other].pooled.variance;
    }
    known.symptoms.subtract(integrals_[other].symptoms);
    large.push_back(known);
  }
  const bool is_uniform =
      side == Side::prior && (score_ == nullptr || score_->prior().shaped_variables().empty());
  const std::size_t index = is_uniform ? 1 : 0;
  predictors_.push_back({.small = Calibration(small, small_scatter.at(index)),
                         .large = Calibration(large, large_scatter.at(index)),
                         .references = std::move(references)});
}

Verifier::Estimate Verifier::predict(const Symptoms& symptoms, Side side) const {
  const auto& [small, large, references] = predictor(side);
  Estimate result{.prediction = (symptoms.is_large ? large : small).predict(symptoms),
                  .origin = symptoms.is_large ? nearest(symptoms, references) : none};
  Prediction& prediction = result.prediction;
  if (result.origin != none) {
    prediction.add(large.predict(integrals_[result.origin].symptoms), -1);
  }
  result.doubt = std::hypot(prediction.own_error, prediction.shared_error());
  if (result.origin != none) {
    prediction.add(integrals_[result.origin].current.prediction, 1);
  }
  if (!corrects_) {
    prediction.shared.front() = std::hypot(prediction.value, prediction.shared.front());
    prediction.value = 0;
  }
  return result;
}

Verifier::Estimate Verifier::estimate(const Integral& integral) const {
  if (integral.is_measured()) {
    const double error = std::sqrt(integral.pooled.variance);
    Estimate result{.prediction = {.value = integral.pooled.value, .own_error = error},
                    .origin = integral.base,
                    .doubt = error};
    if (integral.base != none) {
      result.prediction.add(integrals_[integral.base].current.prediction, 1);
    }
    return result;
  }
  if (integral.is_base) {
    const Prediction prediction = predictor(integral.side).large.predict(integral.symptoms);
    return {.prediction = prediction, .doubt = prediction.shared_error()};
  }
  return predict(integral.symptoms, integral.side);
}

void Verifier::recalibrate() {
  for (const int index : landmarks_) {
    if (const Integral& integral = integrals_[index];
        integral.is_measured() && integral.base != none) {
      integrals_[integral.base].is_base = true;
    }
  }
  predictors_.clear();
  calibrate(Side::posterior);
  calibrate(Side::prior);
  // A base comes before what is linked to it, and the rest are predicted from these.
  const auto is_reference = [](const Integral& integral) {
    return integral.symptoms.is_large && (integral.is_measured() || integral.is_base);
  };
  for (const int index : landmarks_) {
    if (Integral& integral = integrals_[index]; is_reference(integral)) {
      integral.current = estimate(integral);
    }
  }
  tbb::parallel_for(0, integral_count(), [&](int index) {
    if (Integral& integral = integrals_[index]; !is_reference(integral)) {
      integral.current = estimate(integral);
    }
  });
}

}  // namespace primejump
