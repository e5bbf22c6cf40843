#include <primejump/prior/describe_prior.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "evidence/prior_counts.hpp"
#include "evidence/residual.hpp"
#include "parameters/draws.hpp"
#include "parameters/weighted_sample.hpp"
#include "prior/cells.hpp"
#include "prior/log_gamma_sum.hpp"
#include "prior/odds_moments.hpp"
#include "supervisor.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Terms = std::vector<LogGammaSum::Term>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double most_parameters = 20'000;
constexpr double most_corners = 1 << 20;
constexpr int integral_draws = 4000;
// In rough microseconds, for all the integrals of one component.
constexpr double most_integral_cost = 2e7;

// A parameter costs as much as it has corners.
bool is_small_enough(const Model& model, const Margins& prior) {
  double cells = 0;
  double corners = 0;
  for (const VariableSet& generator : model.generators()) {
    double own = 1;
    for (const int variable : generator) {
      own *= (2 * prior.levels[variable]) - 1;
    }
    cells += prior.cell_count(generator) - 1;
    corners += own;
  }
  return cells <= most_parameters && corners <= most_corners;
}

Model usual_model(const PriorUsed& used, const Margins& prior) {
  std::vector<VariableSet> terms;
  for (const PriorUsed::Source& source : used.sources) {
    terms.insert(terms.end(), source.terms.begin(), source.terms.end());
  }
  const auto count = static_cast<int>(prior.levels.size());
  const Model model(count, std::move(terms));
  return is_small_enough(model, prior) ? model : Model(count);
}

void set_odds_ratio(PriorParameter& parameter, double log_mean, double log_square) {
  const auto held = [](double log_moment, double value) -> std::optional<double> {
    if (log_moment == infinity) {
      return infinity;
    }
    return std::isfinite(value) && value >= 0 ? std::optional(value) : std::nullopt;
  };
  parameter.odds_ratio_mean = held(log_mean, std::exp(log_mean));
  parameter.odds_ratio_variance =
      held(log_square, std::exp(2 * log_mean) * std::expm1(log_square - (2 * log_mean)));
}

class Describer {
 public:
  Describer(const ResolvedPrior& prior, const Table& data, const Margins& margins,
            const Model& model, const DescribeOptions& options)
      : data_(&data),
        margins_(&margins),
        model_(&model),
        options_(&options),
        parts_(decompose(model)),
        links_(zero_links(data)) {
    for (const PriorTable::Block& block : prior.table.blocks) {
      links_.push_back(block.variables);
    }
    // Zeros within a clique only take cells out of its Dirichlet. Any others change the family.
    const std::vector<VariableSet> zeros = zero_links(data);
    for (const VariableSet& zero : zeros) {
      if (std::ranges::none_of(parts_.components, [&](const Component& component) {
            return component.is_saturated() && zero.is_subset_of(component.variables);
          })) {
        std::vector<VariableSet> ties = model.generators();
        ties.insert(ties.end(), zeros.begin(), zeros.end());
        tangled_ |= closure_of(zero, ties);
      }
    }
  }

  [[nodiscard]] std::optional<HyperDirichlet> hyper_dirichlet() {
    if (!model_->is_decomposable() || !tangled_.empty()) {
      return std::nullopt;
    }
    HyperDirichlet law;
    for (const Component& component : parts_.components) {
      law.cliques.push_back({component.variables, counts(component.variables)});
    }
    for (const VariableSet& separator : parts_.separators) {
      law.separators.push_back({separator, counts(separator)});
    }
    return law;
  }

  [[nodiscard]] PriorParameter describe(const CellPattern& levels) {
    const VariableSet term = variables_of(levels);
    PriorParameter parameter{.levels = levels, .s = count(levels, term)};
    for (const VariableSet& generator : model_->generators()) {
      if (term.is_subset_of(generator)) {
        parameter.conditional_on |= generator - term;
      }
    }
    const Terms terms = closed_part(levels);
    if (term.intersects(tangled_) || std::ranges::count(terms, 0, &LogGammaSum::Term::shape) > 0) {
      return parameter;
    }
    std::vector<const Component*> primes;
    for (const Component& component : parts_.components) {
      if (!component.is_saturated() && term.is_subset_of(component.variables)) {
        primes.push_back(&component);
      }
    }
    parameter.is_exact = primes.empty();
    if (parameter.is_exact) {
      parameter.value = exact_marginal(terms);
      set_odds_ratio(parameter, log_moment(terms, 1), log_moment(terms, 2));
    } else if (data_->holes().impossible.empty()) {
      simulate(parameter, terms, primes);
    }
    return parameter;
  }

 private:
  const std::vector<double>& counts(const VariableSet& margin) {
    const auto [found, is_new] = counts_.try_emplace(margin);
    if (is_new) {
      found->second = margins_->of(margin);
    }
    return found->second;
  }
  double count(const CellPattern& cell, const VariableSet& margin) {
    return counts(margin)[cell_of(cell, margin, margins_->levels)];
  }

  // What the saturated components and the separators add to a parameter, with like terms merged.
  Terms closed_part(const CellPattern& levels) {
    const VariableSet term = variables_of(levels);
    const std::vector<Corner> corners = corners_of(levels);
    std::map<std::pair<double, int>, int> weights;
    const auto add = [&](const VariableSet& margin, int weight) {
      if (term.is_subset_of(margin)) {
        for (const Corner& corner : corners) {
          weights[{count(corner.cell, margin), corner.sign}] += weight;
        }
      }
    };
    for (const Component& component : parts_.components) {
      if (component.is_saturated()) {
        add(component.variables, 1);
      }
    }
    for (const VariableSet& separator : parts_.separators) {
      add(separator, -1);
    }
    Terms terms;
    terms.reserve(weights.size());
    for (const auto& [cell, weight] : weights) {
      terms.push_back({.shape = cell.first, .sign = cell.second, .weight = weight});
    }
    return terms;
  }

  Marginal exact_marginal(const Terms& terms) {
    const auto [found, is_new] = marginals_.try_emplace(terms);
    if (is_new) {
      const LogGammaSum sum(terms);
      // Rounding would show as a median of 1e-12 in a symmetric prior.
      const auto tidy = [&](double value) {
        return std::abs(value) < 1e-8 * std::sqrt(sum.variance()) ? 0 : value;
      };
      found->second = {.mean = tidy(sum.mean()),
                       .sd = std::sqrt(sum.variance()),
                       .lower = sum.quantile(lower_tail),
                       .median = tidy(sum.quantile(0.5)),
                       .upper = sum.quantile(1 - lower_tail)};
    }
    return found->second;
  }

  void simulate(PriorParameter& parameter, const Terms& terms,
                const std::vector<const Component*>& primes) {
    if (!draws_) {
      draws_ = draw_parameters(
          *model_, *margins_,
          {.seed = options_->seed, .purpose = Purpose::prior_draws, .stop = options_->stop});
    }
    if (options_->stop.stop_requested()) {
      return;
    }
    std::uint64_t key = 0;
    for (const auto& [variable, level] : parameter.levels) {
      key += AtLevel{.variable = variable, .level = level}.key();
    }
    const std::vector<int>& numbers = draws_->families.front().numbers;
    const auto place =
        std::ranges::lower_bound(numbers, draws_->design.find(key)) - numbers.begin();
    WeightedSample values;
    WeightedSample ratios;
    for (const ParameterDraws::Draw& draw : draws_->draws) {
      values.add(draw.values[place], draw.weight);
      ratios.add(std::exp(draw.values[place]), draw.weight);
    }
    parameter.value = values.summarise();
    // An average of draws is of no use for a moment unless the tails are much lighter than that.
    if (is_finite(parameter.levels, terms, primes, 8).value_or(false)) {
      const WeightedSample::Moments moments = ratios.moments();
      parameter.odds_ratio_mean = moments.mean;
      parameter.odds_ratio_variance = moments.variance;
    } else {
      Random random(options_->seed, Purpose::integral, key);
      const double log_mean = integrate(parameter.levels, terms, primes, 1, random);
      set_odds_ratio(parameter, log_mean, integrate(parameter.levels, terms, primes, 2, random));
    }
  }

  OddsMoments& moments_in(const Component* prime) {
    return moments_.try_emplace(prime, *prime, *margins_, *data_, links_).first->second;
  }

  std::optional<bool> is_finite(const CellPattern& levels, const Terms& terms,
                                const std::vector<const Component*>& primes, int power) {
    std::optional<bool> answer = log_moment(terms, power) < infinity;
    for (const Component* prime : primes) {
      if (answer.value_or(true)) {
        const std::optional<bool> own = moments_in(prime).is_finite(levels, power);
        answer = own.value_or(false) ? answer : own;
      }
    }
    return answer;
  }

  // The log of a moment: infinite where it does not exist, and NaN where that is not known.
  double integrate(const CellPattern& levels, const Terms& terms,
                   const std::vector<const Component*>& primes, int power, Random& random) {
    if (const auto finite = is_finite(levels, terms, primes, power); !finite.value_or(false)) {
      return finite ? infinity : std::numeric_limits<double>::quiet_NaN();
    }
    double sum = log_moment(terms, power);
    for (const Component* prime : primes) {
      const Effort effort = effort_of({.margins = margins_, .generators = prime->generators});
      const bool is_affordable =
          2.0 * effort.dimension * integral_draws * effort.cost_per_draw <= most_integral_cost;
      sum += moments_in(prime).log_moment(levels, power, is_affordable ? integral_draws : 0, random,
                                          options_->stop);
    }
    return sum;
  }

  const Table* data_;
  const Margins* margins_;
  const Model* model_;
  const DescribeOptions* options_;
  Decomposition parts_;
  std::vector<VariableSet> links_;
  VariableSet tangled_;
  std::map<VariableSet, std::vector<double>> counts_;
  std::map<Terms, Marginal> marginals_;
  std::map<const Component*, OddsMoments> moments_;
  std::optional<ParameterDraws> draws_;
};

}  // namespace

PriorDescription describe_prior(const ResolvedPrior& prior, const Table& data,
                                const std::optional<Model>& model, const DescribeOptions& options) {
  check_resources(options.threads, 1);
  const Margins margins = PriorCounts(data, prior.used.alpha, prior.table).margins();
  PriorDescription description{.prior = prior,
                               .model = model ? *model : usual_model(prior.used, margins)};
  if (description.model.variable_count() != data.variable_count()) {
    throw InputError("the model is on other variables than the data. Give one on the data's.");
  }
  if (!is_small_enough(description.model, margins)) {
    throw InputError(
        fmt::format("the model is too large to describe: its generators may have {} cells in all, "
                    "and each at most 12 variables. Give a smaller one with --model.",
                    with_commas(most_parameters)));
  }
  for (const CheckedStatement& statement : prior.statements) {
    if (statement.is_lopsided) {
      description.warnings.push_back(
          fmt::format("The prior is off centre for the statement that {}: it has {:.3f} below, and "
                      "{:.3f} above. No prior was found that centres them all.",
                      statement.text, statement.below, statement.above));
    }
  }
  Describer describer(prior, data, margins, description.model, options);
  description.hyper_dirichlet = describer.hyper_dirichlet();
  Supervisor(options.threads, std::nullopt, 1, {}).run([&] {
    for (const CellPattern& levels :
         parameters_of(description.model.generators(), margins.levels)) {
      PriorParameter parameter = describer.describe(levels);
      description.interrupted = options.stop.stop_requested();
      if (description.interrupted) {
        description.warnings.emplace_back("Interrupted: some parameters are left out.");
        return;
      }
      description.parameters.push_back(std::move(parameter));
    }
  });
  if (std::ranges::any_of(description.parameters, [](const auto& one) { return !one.value; })) {
    description.warnings.emplace_back(
        "With structural zeros, a parameter's prior is given only where it has a closed form and "
        "needs no impossible cell. Try a decomposable model with each zero's variables in one "
        "generator.");
  }
  return description;
}

}  // namespace primejump
