#include "evidence/link.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <utility>

#include <primejump/graphs/ties.hpp>
#include <primejump/samplers/diagnostics.hpp>
#include <primejump/samplers/log_math.hpp>

#include "loglinear/bayesian_ipf.hpp"
#include "loglinear/fitter.hpp"
#include "numerics/table_kernels.hpp"

namespace primejump {
namespace {

constexpr int most_term_parameters = 8;
// A margin with larger cells than this can put zero in a tail of its interaction.
constexpr double weak_count = 2;
constexpr int burn_in = 40;
// A mean that rests on few effective draws has a variance that is itself too small, as a rule.
constexpr double sound_effective_draws = 64;

/// The density of the highest interaction in a table of independent log gamma variates.
class InteractionDensity {
 public:
  InteractionDensity(std::span<const int> shape, std::span<const double> counts)
      : shape_(shape), counts_(counts), corners_{0} {
    std::size_t stride = 1;
    for (const int levels : shape) {
      std::vector<std::size_t> longer;
      for (int level = 1; level < levels; ++level) {
        std::ranges::transform(corners_, std::back_inserter(longer),
                               [&](std::size_t cell) { return cell + (level * stride); });
      }
      corners_ = std::move(longer);
      stride *= levels;
    }
    table_.resize(stride);
    // Where counts differ, windows can only start at whole tables.
    const bool is_even = std::ranges::min(counts) == std::ranges::max(counts);
    spacing_ = is_even ? 1 : stride;
    log_densities_.resize((is_even ? 64 : 16) * corners_.size() * corners_.size());
    variates_.resize(stride + (spacing_ * log_densities_.size()));
    std::ranges::for_each(corners_,
                          [&](std::size_t cell) { log_normaliser_ += log_gamma(counts[cell]); });
  }

  /// The cells of the interaction's parameters, which have no variable at its baseline.
  [[nodiscard]] std::span<const std::size_t> corners() const { return corners_; }

  /// The log of an unbiased estimate at a point that is given by cell. The other cells are drawn,
  /// and fix what the corners must be. Each window on one run of variates serves as a table.
  double log_estimate(std::span<const double> point, Random& random) {
    for (std::size_t index = 0; index < variates_.size(); ++index) {
      variates_[index] = random.log_gamma_variate(counts_[index % spacing_]);
    }
    for (std::size_t first = 0; double& log_density : log_densities_) {
      std::copy_n(&variates_[first], table_.size(), table_.begin());
      cells_to_parameters(table_, shape_);
      log_density = -log_normaliser_;
      for (const std::size_t cell : corners_) {
        const double value = variates_[first + cell] - table_[cell] + point[cell];
        log_density += (counts_[cell] * value) - std::exp(std::clamp(value, -50.0, 50.0));
      }
      first += spacing_;
    }
    return log_sum_exp(log_densities_) - std::log(static_cast<double>(log_densities_.size()));
  }

 private:
  std::span<const int> shape_;
  std::span<const double> counts_;
  std::size_t spacing_ = 1;
  double log_normaliser_ = 0;
  std::vector<std::size_t> corners_;
  std::vector<double> variates_;
  std::vector<double> table_;
  std::vector<double> log_densities_;
};

std::vector<VariableSet> without(std::vector<VariableSet> generators, const VariableSet& term) {
  std::erase(generators, term);
  for (const int variable : term) {
    generators.push_back(term.without(variable));
  }
  return maximal_sets(std::move(generators));
}

/// The generators of the components that have the term. The others cancel.
std::vector<VariableSet> surroundings(const std::vector<VariableSet>& generators,
                                      const VariableSet& term, const Margins& margins) {
  VariableSet variables;
  std::ranges::for_each(generators, [&](const VariableSet& each) { variables |= each; });
  const Ties ties{.sets = margins.ties(variables)};
  std::vector<VariableSet> kept{term};
  for (const Component& component :
       ties.split(Model(static_cast<int>(margins.levels.size()), generators)).components) {
    if (term.is_subset_of(component.variables)) {
      kept.insert(kept.end(), component.generators.begin(), component.generators.end());
    }
  }
  return maximal_sets(std::move(kept));
}

/// What a generator adds to the fast grade.
double fast_gain_from(const Design& design, const BayesianIpf::Generator& generator,
                      const Integrand& table) {
  if (table.is_uniform) {
    return log_uniform_share(
        generator.shape, generator.counts.front() * static_cast<double>(generator.counts.size()));
  }
  Design smaller;
  smaller.assign(
      without({design.generators().begin(), design.generators().end()}, generator.variables),
      design.levels());
  Fitter fitter(*table.margins);
  const double log_constant = fitter.fit(design).log_constant;
  return log_constant - fitter.fit(smaller).log_constant;
}

// Dropping a generator multiplies the constant by the density at zero of its parameters (the
// Savage-Dickey ratio). A sweep sets those to the interaction of a table of gamma variates plus an
// offset that is independent of the table, so the density is the mean of a bounded function.
std::optional<Residual> gain_from(const std::vector<VariableSet>& generators,
                                  const VariableSet& term, const Integrand& table,
                                  std::int64_t draws, Random& random, const std::stop_token& stop) {
  const Margins& margins = *table.margins;
  Design design;
  design.assign(generators, margins.levels);
  BayesianIpf gibbs(design, margins);
  const BayesianIpf::Generator& generator = gibbs.generator(term);
  InteractionDensity density(generator.shape, generator.counts);
  std::vector<double> parameters(design.parameter_count() - 1);
  std::vector<double> point;
  std::vector<double> values;
  for (std::int64_t draw = -burn_in; draw < draws; ++draw) {
    if (stop.stop_requested()) {
      return std::nullopt;
    }
    gibbs.sweep(parameters, random);
    if (draw >= 0) {
      point = generator.log_drawn();
      cells_to_parameters(point, generator.shape);
      for (const std::size_t cell : density.corners()) {
        point[cell] -= parameters[generator.parameters[cell]];
      }
      values.push_back(density.log_estimate(point, random));
    }
  }
  const double log_scale = exponentiate_scaled(values);
  const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(draws);
  const double variance = std::pow(standard_error_of_mean({&values, 1}) / mean, 2);
  return Residual{.value = -log_scale - std::log(mean) - fast_gain_from(design, generator, table),
                  .variance = variance * (1 + (sound_effective_draws * variance))};
}

}  // namespace

std::vector<VariableSet> interactions_of(std::span<const VariableSet> generators) {
  std::vector<VariableSet> terms = terms_of(generators);
  std::erase_if(terms, [](const VariableSet& term) { return term.size() < 2; });
  std::ranges::sort(terms);
  return terms;
}

std::optional<int> link_length(std::span<const VariableSet> first,
                               std::span<const VariableSet> second, const PriorCounts& prior) {
  std::vector<VariableSet> terms;
  std::ranges::set_symmetric_difference(first, second, std::back_inserter(terms));
  for (const VariableSet& term : terms) {
    if (prior.support() != nullptr && term.intersects(prior.support()->variables())) {
      return std::nullopt;
    }
    int parameters = 1;
    for (const int variable : term) {
      parameters *= prior.margins().levels[variable] - 1;
    }
    if (parameters > most_term_parameters ||
        (term.is_subset_of(prior.shaped_variables()) &&
         std::ranges::max(prior.margins().of(term)) > weak_count)) {
      return std::nullopt;
    }
  }
  return static_cast<int>(terms.size());
}

// Each class sheds its own terms, the largest first, until both are the same.
std::optional<Residual> estimate_link(const Integrand& target, const Integrand& base,
                                      std::int64_t draws, Random& random,
                                      const std::stop_token& stop) {
  const Margins& margins = *target.margins;
  Residual total{.draws = std::max(draws, least_link_draws)};
  for (const int sign : {1, -1}) {
    const Integrand& own = sign > 0 ? target : base;
    std::vector<VariableSet> terms;
    std::ranges::set_difference(interactions_of(own.generators),
                                interactions_of((sign > 0 ? base : target).generators),
                                std::back_inserter(terms));
    std::ranges::sort(terms, {},
                      [](const VariableSet& term) { return std::pair(-term.size(), term); });
    std::vector<VariableSet> generators(own.generators.begin(), own.generators.end());
    for (const VariableSet& term : terms) {
      const std::optional<Residual> gain =
          gain_from(surroundings(generators, term, margins), term, own, total.draws, random, stop);
      if (!gain) {
        return std::nullopt;
      }
      total.value += sign * gain->value;
      total.variance += gain->variance;
      generators = without(std::move(generators), term);
    }
  }
  return total;
}

}  // namespace primejump
