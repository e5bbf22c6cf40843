#include "evidence/verifier.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <tbb/parallel_for.h>

namespace primejump {
namespace {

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

Verifier::Verifier(const Score& score, std::uint64_t seed, bool corrects, Sides sides)
    : score_(dynamic_cast<const ConjugateScore*>(&score)),
      closed_grade_(dynamic_cast<const NodewiseScore*>(&score) != nullptr ? Grade::pseudo
                                                                          : Grade::exact),
      seed_(seed),
      corrects_(corrects),
      sides_(sides) {
  recalibrate();
}

std::vector<Component> Verifier::components_of(const Model& model) const {
  return (score_ != nullptr ? score_->split(model) : decompose(model)).components;
}

std::vector<Parts> Verifier::enrol(std::span<const std::vector<Component>> lists) {
  std::vector<Parts> parts(lists.size());
  if (score_ == nullptr) {
    return parts;
  }
  std::vector<const Component*> newcomers;
  std::vector<std::pair<std::size_t, const Parts*>> uses;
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
  for (const auto& [list, own] : uses) {
    parts[list].insert(parts[list].end(), own->begin(), own->end());
  }
  return parts;
}

void Verifier::add_components(std::span<const Component* const> components) {
  std::vector<CanonicalForm> forms(components.size());
  // A variable whose prior is not uniform can stand for no other.
  std::vector<int> colours = score_->margins(Side::prior).levels;
  for (const int variable : score_->prior().shaped_variables()) {
    colours[variable] = static_cast<int>(Table::max_levels) + 1 + variable;
  }
  tbb::parallel_for(std::size_t{0}, components.size(), [&](std::size_t index) {
    forms[index] = canonical_form(components[index]->generators, colours);
  });
  const int first_new = integral_count();
  for (std::size_t index = 0; index < components.size(); ++index) {
    const Component& component = *components[index];
    Parts& parts = components_[component];
    if (sides_ == Sides::both) {
      parts.push_back(integral_count());
      integrals_.push_back({.component = component, .key = key_of(component.generators, {})});
    }
    const auto [entry, is_new] = classes_.try_emplace(std::move(forms[index]), integral_count());
    parts.push_back(entry->second);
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
          .is_uniform = integral.side == Side::prior &&
                        score_->prior().is_uniform_on(integral.component.variables)};
}

void Verifier::describe(Integral& integral) const {
  integral.symptoms = score_->symptoms(integral.component, integral.side);
  integral.effort = effort_of(integrand(integral));
  integral.current = estimate(integral);
}

double Verifier::correction(const Parts& parts) const {
  double total = 0;
  for (const int part : parts) {
    total += sign_of(integrals_[part].side) * integrals_[part].current.prediction.value;
  }
  return total;
}

double Verifier::correction(const Model& model) const {
  double total = 0;
  for (const Component& component : components_of(model)) {
    total += correction(component);
  }
  return total;
}

double Verifier::correction(const Component& component) const {
  if (score_ == nullptr || !corrects_ || component.is_saturated()) {
    return 0;
  }
  if (const auto found = components_.find(component); found != components_.end()) {
    return correction(found->second);
  }
  const auto predicted = [&](Side side) {
    return predict(score_->symptoms(component, side), side).prediction.value;
  };
  return (sides_ == Sides::both ? predicted(Side::posterior) : 0) - predicted(Side::prior);
}

Errors Verifier::errors(const Parts& parts) const {
  Errors result;
  for (const int part : parts) {
    const Integral& integral = integrals_[part];
    for (int index = part; index != none; index = integrals_[index].current.origin) {
      result.emplace_back(shared_errors + index, integrals_[index].current.prediction.own_error);
    }
    int source = integral.side == Side::prior ? shared_errors / 2 : 0;
    for (const double effect : integral.current.prediction.shared) {
      if (effect != 0) {
        result.emplace_back(source, effect);
      }
      ++source;
    }
  }
  return result;
}

Errors Verifier::errors(const Parts& numerator, const Parts& denominator) const {
  Errors result = errors(numerator);
  for (const auto& [source, effect] : errors(denominator)) {
    result.emplace_back(source, -effect);
  }
  return result;
}

double Verifier::predicted_error(const Parts& parts, const Parts& denominator) const {
  Errors all = errors(parts, denominator);
  std::erase_if(all, [&](const auto& error) {
    return error.first >= shared_errors && integrals_[error.first - shared_errors].is_measured();
  });
  return standard_error(std::move(all));
}

// Empty cells can put a fit on the boundary in ways that no symptom shows. The fast grade then errs
// by amounts like its own correction for the empty cells of the margins.
double Verifier::worst_error(const Parts& parts) const {
  double variance = 0;
  double hidden = 0;
  for (const int part : parts) {
    const Integral& integral = integrals_[part];
    if (integral.is_measured() || integral.is_base) {
      continue;
    }
    variance += integral.current.doubt * integral.current.doubt;
    if (integral.side == Side::posterior) {
      const int origin = integral.current.origin;
      const double known = origin == none ? 0 : integrals_[origin].symptoms.sizes.back();
      hidden += std::abs(integral.symptoms.sizes.back() - known) / smallness_per_nat / 2;
    }
  }
  return (4 * std::sqrt(variance)) + hidden;
}

Parts Verifier::lineage(const Parts& parts) const {
  Parts result;
  for (int index : parts) {
    result.push_back(index);
    while (integrals_[index].is_measured() && integrals_[index].base != none) {
      index = result.emplace_back(integrals_[index].base);
    }
  }
  return result;
}

Parts Verifier::predicted_among(const Parts& parts) const {
  Parts result = lineage(parts);
  std::erase_if(result, [&](int index) { return integrals_[index].is_measured(); });
  std::ranges::sort(result);
  return result;
}

Grade Verifier::grade(const Parts& parts) const {
  if (parts.empty()) {
    return closed_grade_;
  }
  return predicted_among(parts).empty() ? Grade::verified : Grade::fast;
}

bool Verifier::is_verified_beside(const Parts& parts, const Parts& leader) const {
  const Parts predicted = predicted_among(parts);
  return predicted.empty() ||
         (std::ranges::all_of(predicted, [&](int index) { return integrals_[index].is_base; }) &&
          predicted == predicted_among(leader));
}

Evidence Verifier::evidence(const Parts& parts, double fast_log_evidence) const {
  return {.log_evidence = fast_log_evidence + correction(parts),
          .log_evidence_se = standard_error(errors(parts)),
          .grade = grade(parts),
          .fast_log_evidence = fast_log_evidence};
}

int Verifier::verified_count() const {
  return static_cast<int>(std::ranges::count_if(integrals_, &Integral::is_measured));
}

}  // namespace primejump
