#include "user_values.hpp"

#include <string>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

template <class Describe>
double checked(double value, Describe describe) {
  if (is_usable_log(value) || value == log_zero) {
    return value;
  }
  throw InputError(fmt::format(
      "the score returned {} for {}. Return a finite log evidence, or minus infinity to rule out "
      "the models that have it.",
      value, describe()));
}

}  // namespace

double checked_log_evidence(const Score& score, const Component& component) {
  return checked(score.log_evidence(component), [&] {
    const auto& names = score.variable_names();
    return fmt::format("the component {}", component.is_saturated()
                                               ? format_term(component.variables, names)
                                               : format_generators(component.generators, names));
  });
}

double checked_log_conditional(const NodewiseScore& score, int variable,
                               const VariableSet& neighbours) {
  return checked(score.log_conditional(variable, neighbours), [&] {
    const auto& names = score.variable_names();
    return fmt::format("{} given {}", format_term({variable}, names),
                       format_term(neighbours, names));
  });
}

void refuse_ruled_out_part(const Score& score, const VariableSet& variables) {
  throw InputError(fmt::format(
      "the score returned minus infinity within {}, but not for a larger component around it. A "
      "model's evidence is divided by its separators', so what contains a set that is ruled out "
      "must be ruled out too.",
      format_term(variables, score.variable_names())));
}

}  // namespace primejump
