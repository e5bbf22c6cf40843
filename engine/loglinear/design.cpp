#include "loglinear/design.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

#include <primejump/samplers/log_math.hpp>

#include "numerics/stirling.hpp"

namespace primejump {
namespace {

constexpr int too_many = -1;

std::uint64_t first_key(int variable) { return AtLevel{.variable = variable, .level = 1}.key(); }

// The fit of a uniform table is that table, and each parameter adds
// log total - (the sum of this over its variables) to the log determinant of the information.
double log_spread(int levels) {
  return levels == 2 ? 2 * std::numbers::ln2 : levels * std::log(levels) / (levels - 1);
}

double uniform_stirling_error(double cells, double total) {
  return cells * stirling_error(total / cells);
}

/// Stirling's error on the margins of all subsets, with the sign of the variables left out.
double alternating_error(std::span<const int> shape, double cells, double total) {
  return shape.empty() ? uniform_stirling_error(cells, total)
                       : alternating_error(shape.subspan(1), cells * shape.front(), total) -
                             alternating_error(shape.subspan(1), cells, total);
}

}  // namespace

bool Design::assign(std::span<const VariableSet> generators, std::span<const int> levels,
                    int most_parameters) {
  levels_ = levels;
  most_parameters_ = most_parameters;
  generators_.assign(generators.begin(), generators.end());
  variables_ = {};
  terms_.assign(1, {});
  parameters_.assign(1, {});
  index_.clear();
  index_.insert(0, 0);
  faces_.clear();
  last_face_.resize(levels.size(), -1);
  pending_.clear();
  bool fits = true;
  for (const VariableSet& generator : generators) {
    variables_ |= generator;
    std::uint64_t key = 0;
    for (const int variable : generator) {
      key += first_key(variable);
    }
    fits = fits && add_term(generator, key) != too_many;
  }
  count_terms();
  return fits;
}

int Design::add_term(const VariableSet& variables, std::uint64_t key) {
  if (const int known = find(key); known != KeyIndex::absent) {
    return parameters_[known].term;
  }
  const std::size_t own_faces = pending_.size();
  for (const int variable : variables) {
    const std::uint64_t face_key = key - first_key(variable);
    const int known = find(face_key);
    const int face = known != KeyIndex::absent ? parameters_[known].term
                                               : add_term(variables.without(variable), face_key);
    if (face == too_many) {
      return too_many;
    }
    pending_.push_back(face);
  }
  const int last = variables.back();
  const int first_parent = terms_[pending_.back()].first_parameter;
  const int parents = terms_[pending_.back()].parameter_count;
  if (parameter_count() + (std::int64_t{parents} * (levels_[last] - 1)) > most_parameters_) {
    return too_many;
  }

  const int term = static_cast<int>(terms_.size());
  terms_.push_back({.variables = variables,
                    .first_parameter = parameter_count(),
                    .parameter_count = parents * (levels_[last] - 1)});
  for (AtLevel setting{.variable = last, .level = 1}; setting.level < levels_[last];
       ++setting.level) {
    for (int parent = first_parent; parent < first_parent + parents; ++parent) {
      const std::uint64_t own_key = parameters_[parent].key + setting.key();
      index_.insert(own_key, parameter_count());
      parameters_.push_back({.key = own_key, .term = term, .parent = parent, .last = setting});
    }
  }
  for (std::size_t next = own_faces; const int variable : variables) {
    const int previous = std::exchange(last_face_[variable], static_cast<int>(faces_.size()));
    faces_.push_back({.term = term, .face = pending_[next++], .previous = previous});
  }
  pending_.resize(own_faces);
  return term;
}

// Moebius inversion over supersets, one variable at a time.
void Design::count_terms() {
  cell_count_ = 1;
  for (const int variable : variables_) {
    cell_count_ *= levels_[variable];
    for (int next = std::exchange(last_face_[variable], -1); next >= 0;
         next = faces_[next].previous) {
      Term& face = terms_[faces_[next].face];
      face.counting_number -= terms_[faces_[next].term].counting_number;
      face.is_generator = false;
    }
  }
}

double log_uniform_constant(const Design& design, double total) {
  const auto levels = design.levels();
  double log_constant = (total * (std::log(total) - 1)) - log_gamma(total) +
                        (design.parameter_count() * (half_log_two_pi - (std::log(total) / 2)));
  // Most margins have one of a few sizes.
  constexpr std::size_t remembered = 13;
  std::array<std::pair<double, double>, remembered> errors{};
  for (const Design::Term& term : design.terms()) {
    double cells = 1;
    for (const int variable : term.variables) {
      cells *= levels[variable];
      log_constant += term.parameter_count * log_spread(levels[variable]) / 2;
    }
    if (term.counting_number != 0) {
      auto& error = errors.at(static_cast<std::size_t>(cells) % remembered);
      if (error.first != cells) {
        error = {cells, uniform_stirling_error(cells, total)};
      }
      log_constant += term.counting_number * error.second;
    }
  }
  for (const int variable : design.variables()) {
    log_constant -= total * std::log(levels[variable]);
  }
  return log_constant;
}

double log_uniform_share(std::span<const int> shape, double total) {
  double parameters = 1;
  double each = half_log_two_pi - (std::log(total) / 2);
  for (const int levels : shape) {
    parameters *= levels - 1;
    each += log_spread(levels) / 2;
  }
  return (parameters * each) + alternating_error(shape, 1, total);
}

}  // namespace primejump
