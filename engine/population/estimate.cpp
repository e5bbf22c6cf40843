#include "population/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "evidence/conjugate.hpp"
#include "population/size_prior.hpp"
#include "population/size_sample.hpp"
#include "population/unidentified_terms.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr std::size_t least_draws = 20;
constexpr std::size_t most_models = 10;
constexpr int least_model_draws = 200;
constexpr double most_bins = 60;

SizeEstimate estimate(std::span<const SizeSeries> series, std::span<const double> weights,
                      int chains, const Population::Bins& bins) {
  SizeEstimate result{.groups = std::vector<GroupSize>(series.size() - 1)};
  tbb::parallel_for(std::size_t{0}, series.size(), [&](std::size_t index) {
    const SizeSample sample(series[index], weights, chains);
    if (index == 0) {
      result.total = sample.summarise();
      result.histogram = sample.histogram(bins);
    } else {
      result.groups[index - 1] = {.group = series[index].group, .size = sample.summarise()};
    }
  });
  return result;
}

Population::Bins choose_bins(const SizeSample& sample) {
  const double low = sample.quantile(0.0005);
  const double high = sample.quantile(0.997);
  constexpr double log_wide = 2.5;
  constexpr double log_huge = 33;
  if (high - low > log_wide || high > log_huge) {
    return {.is_logarithmic = true,
            .start = low / std::numbers::ln10,
            .width = std::max(high - low, 1e-3) / std::numbers::ln10 / most_bins,
            .count = static_cast<int>(most_bins)};
  }
  // Each bin holds the same number of whole sizes.
  const double first = std::round(std::exp(low));
  const double sizes = std::round(std::exp(high)) - first + 1;
  const double width = std::ceil(sizes / most_bins);
  return {
      .start = first - 0.5, .width = width, .count = static_cast<int>(std::ceil(sizes / width))};
}

Population::OtherPrior reweight(const SizeSeries& total, std::vector<double> weights, int chains,
                                const SizePrior& used) {
  const SizePrior other =
      !is_proper(used) && used.shape == 0 ? inverse_square_prior : inverse_prior;
  std::ranges::transform(
      weights, total.log_sizes, weights.begin(), [&](double weight, double size) {
        // The prior 1/(N (N - 1)) needs two cases.
        size = std::max(size, std::numbers::ln2);
        return std::log(weight) + log_prior_of_size(other, size) - log_prior_of_size(used, size);
      });
  const double largest = std::ranges::max(weights);
  std::ranges::for_each(weights, [=](double& weight) { weight = std::exp(weight - largest); });
  SizePosterior posterior = SizeSample(total, weights, chains).summarise();
  // The expected sizes were those under the prior that was used.
  posterior.mean.reset();
  return {.prior = other, .total = posterior};
}

void warn_of_prior(Population& population) {
  constexpr double notable_probability = 0.05;
  if (population.all_lists_probability > notable_probability) {
    population.warnings.push_back(fmt::format(
        "The size of the population rests on the prior: {:.0f}% of the probability is on models "
        "with the term that joins all the lists, in which the data cannot tell how many cases were "
        "missed. Set population.all_lists_term: false, or give a proper population.prior.",
        100 * population.all_lists_probability));
  }
  const SizePosterior& own = population.average.total;
  const SizePosterior& other = population.other_prior.total;
  const auto moves = [&](SizeQuantile SizePosterior::*quantile, double log_ratio) {
    return std::abs((own.*quantile).log_size - (other.*quantile).log_size) > log_ratio;
  };
  // Draws under a narrow prior cannot show where a wide one would go, but their weights degenerate.
  constexpr double least_efficiency = 0.05;
  if (is_proper(population.options.prior) && other.ess < least_efficiency * own.ess) {
    population.warnings.emplace_back(
        "The size of the population rests on population.prior, which says more about it than the "
        "data do. Compare a run with population.prior: inverse.");
  } else if (moves(&SizePosterior::median, 0.1) || moves(&SizePosterior::upper, 0.25)) {
    population.warnings.push_back(fmt::format(
        "The size of the population rests on population.prior: with {} its median would be about "
        "{} (95% interval {} to {}). Report both, or give a prior from outside knowledge.",
        setting_of(population.other_prior.prior), other.median.text(), other.lower.text(),
        other.upper.text()));
  }
}

// The prior table acts as cases from a population of its own, whose unseen share it knows.
void warn_of_weight(Population& population, double alpha) {
  constexpr double least_weight = 4;
  constexpr double notable_share = 0.05;
  const double observed = population.average.total.observed;
  if (alpha > std::max(least_weight, notable_share * observed)) {
    population.warnings.push_back(fmt::format(
        "The size of the population rests on the prior table, which weighs as much as {} beside "
        "the {} seen. Wherever it is even, it pulls each list towards seeing half of the cases and "
        "the groups towards one size. Lower prior.alpha, or widen prior.statements.",
        counted(std::round(alpha), "case"), with_commas(observed)));
  }
}

void warn_of_tail(Population& population, const SizeSample& sample) {
  if (!population.average.total.mean) {
    population.warnings.push_back(fmt::format(
        "The size of the population has a heavy upper tail: 1 draw in 200 exceeds {}, and its mean "
        "may be infinite. Quote the median and the interval. Lists that hardly overlap cause this, "
        "and a proper population.prior bounds it.",
        SizeQuantile{.log_size = sample.quantile(0.995)}.text()));
  }
}

}  // namespace

void estimate_population(Result& result, const Table& table, const Problem& problem,
                         std::uint64_t seed) {
  const PopulationOptions& options = problem.population;
  if (!table.holes().unobserved || !result.hidden) {
    return;
  }
  const std::vector<HiddenDraw>& draws = result.hidden->draws;
  if (draws.size() < least_draws) {
    result.warnings.emplace_back(
        "The size of the population was not estimated, because the run was too short. Run for "
        "longer.");
    return;
  }
  Population population{
      .variables = table.variables(), .lists = lists_of(table), .options = options};
  const int chains = draws.back().chain + 1;
  const std::vector<SizeSeries> series = draw_sizes(table, options.prior, draws, seed);
  std::vector<double> weights(draws.size());
  std::ranges::transform(draws, weights.begin(), &HiddenDraw::weight);
  double total_weight = 0;
  const std::vector<VariableSet> unidentified = unidentified_terms(table);
  for (const HiddenDraw& draw : draws) {
    const auto has = [&](const VariableSet& term) { return draw.snapshot->model.contains(term); };
    total_weight += draw.weight;
    population.all_lists_probability +=
        options.all_lists_term && std::ranges::any_of(unidentified, has) ? draw.weight : 0;
  }
  population.all_lists_probability /= total_weight;
  const SizeSample overall(series.front(), weights, chains);
  population.bins = choose_bins(overall);
  population.average = estimate(series, weights, chains, population.bins);
  population.other_prior = reweight(series.front(), weights, chains, options.prior);

  for (std::size_t rank = 0; rank < std::min(result.models.size(), most_models); ++rank) {
    const RankedModel& ranked = result.models[rank];
    std::ranges::transform(draws, weights.begin(), [&](const HiddenDraw& draw) {
      return draw.snapshot->model == ranked.model ? 1 : 0;
    });
    if (std::ranges::count(weights, 1) >= least_model_draws) {
      population.models.push_back({.rank = static_cast<int>(rank),
                                   .model = ranked.model,
                                   .probability = ranked.probability,
                                   .estimate = estimate(series, weights, chains, population.bins)});
    }
  }
  warn_of_prior(population);
  warn_of_weight(population, dynamic_cast<const ConjugateScore&>(*problem.score).alpha());
  warn_of_tail(population, overall);
  if (table.reading().rows_dropped > 0) {
    population.warnings.emplace_back(
        "The size of the population leaves out the rows that were dropped, and the unseen cases "
        "that they stand for. Set data.missing: integrate to count them.");
  }
  result.warnings.insert(result.warnings.end(), population.warnings.begin(),
                         population.warnings.end());
  result.population = std::move(population);
}

}  // namespace primejump
