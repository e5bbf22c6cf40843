#include "parameters/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <tuple>

#include <tbb/blocked_range.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <primejump/samplers/log_math.hpp>

#include "parameters/fitted_cells.hpp"
#include "parameters/model_sample.hpp"
#include "parameters/row_model.hpp"

namespace primejump {
namespace {

constexpr double most_pooled_cells = 1U << 18U;
// In rough microseconds. Past it, fewer draws are used.
constexpr double most_work = 8e6;
constexpr double least_draws = 12;

/// The distinct questions that the rows ask, those with the same unknown variables together.
struct Questions {
  std::vector<std::vector<Table::Level>> levels;
  std::vector<VariableSet> unknown;
  std::vector<std::size_t> of_row;
};

Questions list_questions(const NewRows& rows, const VariableSet& modelled) {
  const std::size_t count = rows.counts.size();
  std::vector levels(count, std::vector<Table::Level>(rows.columns.size()));
  std::vector<VariableSet> unknown(count, modelled - rows.given);
  for (std::size_t row = 0; row < count; ++row) {
    for (const int variable : rows.given) {
      levels[row][variable] = rows.columns[variable][row];
      if (levels[row][variable] == NewRows::blank) {
        unknown[row].insert(variable);
      }
    }
  }
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t row) { return std::tie(unknown[row], levels[row]); });
  Questions questions{.levels = {}, .unknown = {}, .of_row = std::vector<std::size_t>(count)};
  for (const std::size_t row : order) {
    if (questions.levels.empty() || questions.levels.back() != levels[row]) {
      questions.levels.push_back(std::move(levels[row]));
      questions.unknown.push_back(std::move(unknown[row]));
    }
    questions.of_row[row] = questions.levels.size() - 1;
  }
  return questions;
}

std::vector<double> affordable_weights(const ParameterDraws& draws, double cost_of_one) {
  std::vector<double> weights(draws.draws.size());
  std::ranges::transform(draws.draws, weights.begin(), &ParameterDraws::Draw::weight);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::for_each(weights, [=](double& weight) { weight /= total; });
  return thin_weights(weights,
                      static_cast<int>(std::clamp(most_work / cost_of_one, least_draws, 1e9)));
}

void add_weighted(std::span<double> log_sums, double log_weight,
                  std::span<const double> log_values) {
  for (std::size_t cell = 0; cell < log_sums.size(); ++cell) {
    log_sums[cell] = log_add(log_sums[cell], log_weight + log_values[cell]);
  }
}

/// The mixture's own table of some variables, if that is cheap enough to make from every draw.
std::optional<RowDistribution> pool(const ParameterDraws& draws, const VariableSet& variables,
                                    double cells, const std::stop_token& stop) {
  if (cells > most_pooled_cells) {
    return std::nullopt;
  }
  const auto plan_for = [&](const ParameterDraws::Draw& draw) {
    return Marginaliser::plan(draws.families[draw.family].generators, *draws.levels,
                              draws.design.variables(), variables);
  };
  const std::optional<Marginaliser> first = plan_for(draws.draws.front());
  const auto count = static_cast<double>(draws.draws.size());
  if (!first || (first->cost() + (0.03 * cells)) * count > most_work) {
    return std::nullopt;
  }
  const std::vector<double> weights = affordable_weights(draws, most_work / (count + 1));
  constexpr std::size_t shares = 8;
  LogFactors sums(shares, std::vector(static_cast<std::size_t>(cells), log_zero));
  tbb::parallel_for(std::size_t{0}, shares, [&](std::size_t share) {
    for (std::size_t index = share; index < weights.size() && !stop.stop_requested();
         index += shares) {
      std::optional<Marginaliser> plan = plan_for(draws.draws[index]);
      if (!plan) {
        refuse_wide_model();
      }
      add_weighted(sums[share], std::log(weights[index]),
                   (*plan)(distribution_of(draws, draws.draws[index]).factors));
    }
  });
  for (; sums.size() > 1; sums.pop_back()) {
    add_weighted(sums.front(), 0, sums.back());
  }
  return RowDistribution{.generators = {variables}, .factors = std::move(sums)};
}

/// The log probabilities that answer each question, summed over the distributions that are added.
class Answers {
 public:
  Answers(const NewRows& rows, const VariableSet& modelled, std::span<const int> levels,
          std::size_t width)
      : questions_(list_questions(rows, modelled)),
        targets_(rows.targets),
        levels_(levels),
        width_(width),
        log_sums_(questions_.levels.size() * width, log_zero) {}

  [[nodiscard]] double cost(const RowDistribution& distribution,
                            const std::stop_token& stop) const {
    RowModel model(distribution, levels_);
    double total = 1;
    for (std::size_t index = 0; index < questions_.unknown.size() && !stop.stop_requested();
         ++index) {
      total += model.cost(questions_.unknown[index], targets_);
    }
    return total;
  }

  void add(const RowDistribution& distribution, double weight, const std::stop_token& stop) {
    tbb::enumerable_thread_specific<RowModel> models(
        [&] { return RowModel(distribution, levels_); });
    const double log_weight = std::log(weight);
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, questions_.levels.size(), 256), [&](const auto& range) {
          RowModel& model = models.local();
          for (auto index = range.begin(); index != range.end() && !stop.stop_requested();
               ++index) {
            add_weighted(
                std::span(log_sums_).subspan(index * width_, width_), log_weight,
                model.answer(questions_.levels[index], questions_.unknown[index], targets_));
          }
        });
  }

  [[nodiscard]] std::span<const double> of_row(std::size_t row) const {
    return std::span(log_sums_).subspan(questions_.of_row[row] * width_, width_);
  }

 private:
  Questions questions_;
  VariableSet targets_;
  std::span<const int> levels_;
  std::size_t width_;
  std::vector<double> log_sums_;
};

/// Of the cells that agree with what the row has of the targets.
std::optional<double> score_row(const NewRows& rows, std::size_t row,
                                const std::vector<std::vector<int>>& cells,
                                std::span<const double> log_probabilities) {
  std::vector<std::pair<std::size_t, int>> seen;
  for (std::size_t place = 0; const int target : rows.targets) {
    if (!rows.columns[target].empty() && rows.columns[target][row] != NewRows::blank) {
      seen.emplace_back(place, rows.columns[target][row]);
    }
    ++place;
  }
  if (seen.empty() && !rows.targets.empty()) {
    return std::nullopt;
  }
  double log_sum = log_zero;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (std::ranges::all_of(seen, [&](auto one) { return cells[cell][one.first] == one.second; })) {
      log_sum = log_add(log_sum, log_probabilities[cell]);
    }
  }
  return log_sum;
}

}  // namespace

RowDistribution distribution_of(const ParameterDraws& draws, const ParameterDraws::Draw& draw) {
  return {.generators = draws.families[draw.family].generators,
          .factors = draws.factoring(draw.family)(draw.values)};
}

Predictions predict_from_draws(const ParameterDraws& draws, const Table& table, const NewRows& rows,
                               const std::stop_token& stop) {
  const VariableSet asked = rows.targets | rows.given;
  const std::optional<RowDistribution> pooled = pool(draws, asked, table.cell_count(asked), stop);
  Predictions result{.cells = levels_of_cells(table, rows.targets),
                     .is_pooled = pooled.has_value()};
  Answers answers(rows, pooled ? asked : draws.design.variables(), *draws.levels,
                  result.cells.size());
  if (pooled) {
    answers.add(*pooled, 1, stop);
    result.model_count = static_cast<int>(draws.draws.size());
  } else {
    const std::vector<double> weights =
        affordable_weights(draws, answers.cost(distribution_of(draws, draws.draws.front()), stop));
    for (std::size_t index = 0; index < weights.size() && !stop.stop_requested(); ++index) {
      if (weights[index] > 0) {
        answers.add(distribution_of(draws, draws.draws[index]), weights[index], stop);
        ++result.model_count;
      }
    }
  }
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    const auto log_probabilities = answers.of_row(row);
    std::ranges::transform(log_probabilities, std::back_inserter(result.probabilities),
                           [](double value) { return std::min(std::exp(value), 1.0); });
    if (const auto& score =
            result.log_scores.emplace_back(score_row(rows, row, result.cells, log_probabilities))) {
      result.log_score += rows.counts[row] > 0 ? rows.counts[row] * *score : 0;
      result.scored_cases += rows.counts[row];
    }
  }
  return result;
}

}  // namespace primejump
