#include "evidence/verifier.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>

namespace primejump {
namespace {

// Symptoms were fitted on uniform tables, and say less about sparse data.
constexpr double prior_scatter = 0.1;
constexpr double posterior_scatter = 0.4;

std::uint64_t key_of(std::span<const VariableSet> generators, std::span<const int> colours) {
  std::uint64_t key = 0;
  for (const VariableSet& generator : generators) {
    key = mix_bits(key + generator.hash());
  }
  for (const int colour : colours) {
    key = mix_bits(key + colour);
  }
  return key;
}

double sign_of(Side side) { return side == Side::prior ? -1 : 1; }

}  // namespace

double standard_error(Errors errors) {
  std::ranges::sort(errors);
  double variance = 0;
  double effect = 0;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    effect += errors[index].second;
    if (index + 1 == errors.size() || errors[index + 1].first != errors[index].first) {
      variance += effect * effect;
      effect = 0;
    }
  }
  return std::sqrt(variance);
}

Verifier::Verifier(const Score& score, std::uint64_t seed, bool corrects)
    : score_(dynamic_cast<const ConjugateScore*>(&score)),
      closed_grade_(dynamic_cast<const NodewiseScore*>(&score) != nullptr ? Grade::pseudo
                                                                          : Grade::exact),
      seed_(seed),
      corrects_(corrects),
      posterior_calibration_({}, posterior_scatter),
      prior_calibration_({}, prior_scatter) {}

std::vector<Parts> Verifier::enrol(std::span<const std::vector<Component>> lists) {
  std::vector<Parts> parts(lists.size());
  if (score_ == nullptr) {
    return parts;
  }
  std::vector<const Component*> newcomers;
  std::vector<std::pair<std::size_t, const std::array<int, 2>*>> uses;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (const Component& component : lists[list]) {
      if (!component.is_saturated()) {
        const auto [entry, is_new] = components_.try_emplace(component);
        uses.emplace_back(list, &entry->second);
        if (is_new) {
          newcomers.push_back(&entry->first);
        }
      }
    }
  }
  add_components(newcomers);
  for (const auto& [list, pair] : uses) {
    parts[list].insert(parts[list].end(), pair->begin(), pair->end());
  }
  return parts;
}

void Verifier::add_components(std::span<const Component* const> components) {
  std::vector<CanonicalForm> forms(components.size());
  tbb::parallel_for(std::size_t{0}, components.size(), [&](std::size_t index) {
    forms[index] =
        canonical_form(components[index]->generators, score_->margins(Side::prior).levels);
  });
  const int first_new = integral_count();
  for (std::size_t index = 0; index < components.size(); ++index) {
    const Component& component = *components[index];
    const auto [entry, is_new] =
        classes_.try_emplace(std::move(forms[index]), integral_count() + 1);
    components_[component] = {integral_count(), entry->second};
    integrals_.push_back({.component = component, .key = key_of(component.generators, {})});
    if (is_new) {
      integrals_.push_back({.side = Side::prior,
                            .component = component,
                            .key = key_of(entry->first.generators, entry->first.colours)});
    }
  }
  tbb::parallel_for(first_new, integral_count(), [&](int index) { describe(integrals_[index]); });
}

Integrand Verifier::integrand(const Integral& integral) const {
  return {.margins = &score_->margins(integral.side),
          .generators = integral.component.generators,
          .is_uniform = integral.side == Side::prior};
}

void Verifier::describe(Integral& integral) const {
  integral.symptoms = score_->symptoms(integral.component, integral.side);
  integral.effort = effort_of(integrand(integral));
  update(integral);
}

void Verifier::update(Integral& integral) const {
  Prediction& current = integral.current;
  current = integral.is_verified() ? Prediction{.value = integral.pooled.value,
                                                .own_error = std::sqrt(integral.pooled.variance)}
                                   : calibration(integral.side).predict(integral.symptoms);
  if (!corrects_) {
    current = {.own_error = current.own_error,
               .shared_error = std::hypot(current.value, current.shared_error)};
  }
}

void Verifier::recalibrate() {
  std::vector<Calibration::Case> posterior_cases;
  std::vector<Calibration::Case> prior_cases;
  for (const Integral& integral : integrals_) {
    if (integral.is_verified()) {
      (integral.side == Side::prior ? prior_cases : posterior_cases)
          .push_back({integral.symptoms, integral.pooled.value, integral.pooled.variance});
    }
  }
  posterior_calibration_ = Calibration(posterior_cases, posterior_scatter);
  prior_calibration_ = Calibration(prior_cases, prior_scatter);
  for (Integral& integral : integrals_) {
    update(integral);
  }
}

double Verifier::correction(const Parts& parts) const {
  double total = 0;
  for (const int part : parts) {
    total += sign_of(integrals_[part].side) * integrals_[part].current.value;
  }
  return total;
}

double Verifier::correction(const Component& component) const {
  if (score_ == nullptr || !corrects_ || component.is_saturated()) {
    return 0;
  }
  if (const auto found = components_.find(component); found != components_.end()) {
    return correction(Parts(found->second.begin(), found->second.end()));
  }
  double total = 0;
  for (const Side side : {Side::posterior, Side::prior}) {
    total += sign_of(side) * calibration(side).predict(score_->symptoms(component, side)).value;
  }
  return total;
}

Errors Verifier::errors(const Parts& parts) const {
  Errors result;
  for (const int part : parts) {
    const Integral& integral = integrals_[part];
    result.emplace_back(shared_errors + part, integral.current.own_error);
    if (integral.current.shared_error > 0) {
      result.emplace_back(integral.side == Side::prior ? 1 : 0, integral.current.shared_error);
    }
  }
  return result;
}

double Verifier::predicted_error(Parts parts) const {
  std::erase_if(parts, [&](int part) { return integrals_[part].is_verified(); });
  return standard_error(errors(parts));
}

// Empty cells can put a fit on the boundary in ways that no symptom shows. The fast grade then errs
// by amounts like its own correction for the empty cells of the margins.
double Verifier::worst_error(const Parts& parts) const {
  double error = 4 * predicted_error(parts);
  for (const int part : parts) {
    if (const Integral& integral = integrals_[part];
        integral.side == Side::posterior && !integral.is_verified()) {
      error += integral.symptoms.back() / smallness_per_nat / 2;
    }
  }
  return error;
}

Grade Verifier::grade(const Parts& parts) const {
  if (parts.empty()) {
    return closed_grade_;
  }
  return std::ranges::all_of(parts, [&](int part) { return integrals_[part].is_verified(); })
             ? Grade::verified
             : Grade::fast;
}

Evidence Verifier::evidence(const Parts& parts, double fast_log_evidence) const {
  return {.log_evidence = fast_log_evidence + correction(parts),
          .log_evidence_se = standard_error(errors(parts)),
          .grade = grade(parts),
          .fast_log_evidence = fast_log_evidence};
}

int Verifier::verified_count() const {
  return static_cast<int>(std::ranges::count_if(integrals_, &Integral::is_verified));
}

}  // namespace primejump
