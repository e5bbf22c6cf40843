#include "parameters/draw_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

#include <tbb/parallel_for.h>
#include <boost/random/binomial_distribution.hpp>

#include "numerics/table_kernels.hpp"
#include "parameters/weighted_sample.hpp"

namespace primejump {
namespace {

using Chosen = std::vector<const ParameterDraws::Draw*>;

Chosen choose_draws(const ParameterDraws& draws, double affordable) {
  constexpr double least = 200;
  const std::size_t all = draws.draws.size();
  Chosen chosen(
      static_cast<std::size_t>(std::min(std::max(affordable, least), static_cast<double>(all))));
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    chosen[index] = &draws.draws[index * all / chosen.size()];
  }
  return chosen;
}

/// Calls a copy of `use` with the number of each draw, its log probabilities and a random stream.
template <class Use>
void read_draws(const Chosen& chosen, const DrawReader& reader, const DrawPass& pass,
                const Use& use) {
  constexpr std::size_t shares = 8;
  tbb::parallel_for(std::size_t{0}, shares, [&](std::size_t share) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it has a workspace.
    const DrawReader own = reader;
    Use own_use = use;
    Random random(pass.seed, Purpose::predictive_check, (pass.stream * shares) + share);
    for (std::size_t index = share; index < chosen.size() && !pass.stop.stop_requested();
         index += shares) {
      own_use(index, own.read(*chosen[index], random), random);
    }
  });
}

/// Deals cases to cells by halves, so that the work grows with neither the empty cells nor the
/// cases.
class Replicator {
 public:
  /// The sum of count * log(count / probability) over a multinomial table.
  double replicate(std::span<const double> log_probabilities, double total, Random& random) {
    const std::size_t count = log_probabilities.size();
    sums_.resize(2 * count);
    std::ranges::copy(log_probabilities, sums_.begin() + static_cast<std::ptrdiff_t>(count));
    exponentiate_scaled(std::span(sums_).subspan(count));
    for (std::size_t node = count; node-- > 1;) {
      sums_[node] = sums_[2 * node] + sums_[(2 * node) + 1];
    }
    return deal(1, std::llround(total), log_probabilities, random);
  }

 private:
  double deal(std::size_t node, std::int64_t cases, std::span<const double> log_probabilities,
              Random& random) const {
    if (cases == 0) {
      return 0;
    }
    if (node >= log_probabilities.size()) {
      const auto count = static_cast<double>(cases);
      return count * (std::log(count) - log_probabilities[node - log_probabilities.size()]);
    }
    const double share = sums_[2 * node] / sums_[node];
    constexpr std::int64_t few = 12;
    std::int64_t left = 0;
    if (cases > few) {
      left = boost::random::binomial_distribution<std::int64_t>(cases, share)(random);
    } else {
      for (std::int64_t dealt = 0; dealt < cases; ++dealt) {
        left += random.uniform() < share ? 1 : 0;
      }
    }
    const double first = deal(2 * node, left, log_probabilities, random);
    return first + deal((2 * node) + 1, cases - left, log_probabilities, random);
  }

  std::vector<double> sums_;
};

}  // namespace

std::optional<DrawReader> margin_reader(const ParameterDraws& draws, const VariableSet& margin) {
  std::optional<Marginaliser> plan = Marginaliser::plan(
      draws.families.front().generators, *draws.levels, draws.design.variables(), margin);
  if (!plan) {
    return std::nullopt;
  }
  const double cost = plan->cost() + (0.02 * draws.design.parameter_count());
  return DrawReader{.read = [sum = std::move(*plan), factoring = draws.factoring(0)](
                                const ParameterDraws::Draw& draw,
                                Random& /*random*/) mutable { return sum(factoring(draw.values)); },
                    .cost = cost};
}

void summarise_cells(std::span<FittedCell> cells, const ParameterDraws& draws,
                     const DrawReader& reader, const DrawPass& pass) {
  const Chosen chosen = choose_draws(
      draws, pass.most_work / (reader.cost + (0.1 * static_cast<double>(cells.size()))));
  std::vector<double> values(cells.size() * chosen.size());
  read_draws(chosen, reader, pass,
             [&](std::size_t draw, std::span<const double> log_probabilities, Random& /*random*/) {
               for (std::size_t cell = 0; cell < cells.size(); ++cell) {
                 values[(draw * cells.size()) + cell] = std::exp(log_probabilities[cell]);
               }
             });
  tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t cell) {
    WeightedSample sample;
    for (std::size_t draw = 0; draw < chosen.size(); ++draw) {
      sample.add(values[(draw * cells.size()) + cell], chosen[draw]->weight);
    }
    cells[cell].probability = sample.summarise();
  });
}

PredictiveCheck check_margin(std::span<const double> observed, const ParameterDraws& draws,
                             const DrawReader& reader, const DrawPass& pass) {
  const double total = std::reduce(observed.begin(), observed.end());
  const auto cells = static_cast<double>(observed.size());
  const Chosen chosen = choose_draws(
      draws, pass.most_work / (reader.cost + (0.01 * cells) + (0.15 * std::min(cells, total))));
  double saturated = 0;
  for (const double count : observed) {
    saturated += count > 0 ? count * std::log(count) : 0;
  }
  std::vector<std::pair<double, double>> deviances(chosen.size());
  read_draws(
      chosen, reader, pass,
      [&, replicator = Replicator()](std::size_t draw, std::span<const double> log_probabilities,
                                     Random& random) mutable {
        const double realised = saturated - std::transform_reduce(observed.begin(), observed.end(),
                                                                  log_probabilities.begin(), 0.0);
        const double offset = total * std::log(total);
        deviances[draw] = {2 * (realised - offset),
                           2 * (replicator.replicate(log_probabilities, total, random) - offset)};
      });
  double weight = 0;
  std::ranges::for_each(chosen, [&](const auto* draw) { weight += draw->weight; });
  PredictiveCheck check{.replications = static_cast<int>(chosen.size())};
  for (std::size_t draw = 0; draw < chosen.size(); ++draw) {
    const auto [realised, replicated] = deviances[draw];
    check.observed += chosen[draw]->weight * realised / weight;
    check.replicated += chosen[draw]->weight * replicated / weight;
    check.p_value += replicated >= realised ? chosen[draw]->weight : 0;
  }
  check.p_value /= weight;
  return check;
}

}  // namespace primejump
