#include "parameters/hidden_draws.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <deque>
#include <functional>

#include <primejump/error.hpp>

#include "imputation/completion.hpp"
#include "parameters/joint_draws.hpp"
#include "parameters/maximum_likelihood.hpp"
#include "parameters/posterior_table.hpp"
#include "parameters/predictive_piece.hpp"

namespace primejump {
namespace {

constexpr double least_tables = 40;
constexpr double most_tables = 2000;
constexpr double usual_draws = 4000;
constexpr double most_values = 1U << 23U;
constexpr double most_model_parameters = 400'000;

/// At most this many of the numbers below `count`, evenly spaced.
std::vector<int> spaced(std::size_t count, double wanted) {
  std::vector<int> chosen(static_cast<std::size_t>(std::min(static_cast<double>(count), wanted)));
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    chosen[index] = static_cast<int>(index * count / chosen.size());
  }
  return chosen;
}

/// The posterior tables that the collapsed sampler's imputations give. They share the prior and the
/// complete cases.
class CompletedTables {
 public:
  CompletedTables(const ConjugateScore& score, const Baselines& baselines, Completion completion)
      : baselines_(&baselines),
        shared_(remembered_margins(score.margins(Side::posterior))),
        completion_(std::move(completion)) {}

  /// It lives as long as this does.
  const Margins& add(const Snapshot& snapshot) {
    completion_.assign(snapshot.values);
    const std::vector<Variable>& variables = completion_.incomplete().variables();
    const int cases = completion_.sites().back().case_number + 1;
    CellColumns columns(variables.size(), std::vector<Table::Level>(cases));
    for (int number = 0; number < cases; ++number) {
      for (std::size_t variable = 0; const Table::Level level : completion_.levels(number)) {
        columns[variable++][number] = level;
      }
    }
    Margins& sum = margins_.emplace_back(shared_);
    sum.of = [this, filled = Table(variables, std::move(columns), std::vector<double>(cases, 1))](
                 const VariableSet& margin) {
      std::vector<double> cells = shared_.of(margin);
      std::ranges::transform(cells, filled.margin(margin), cells.begin(), std::plus());
      return cells;
    };
    return margins_.emplace_back(baselines_->apply(sum));
  }

  /// The levels that one of them holds.
  [[nodiscard]] double size() const {
    return (completion_.sites().back().case_number + 1.0) *
           completion_.incomplete().variable_count();
  }

 private:
  const Baselines* baselines_;
  Margins shared_;
  Completion completion_;
  std::deque<Margins> margins_;
};

ParameterDraws draw_from_completions(std::span<const HiddenDraw> draws, const ConjugateScore& score,
                                     const Baselines& baselines, const HiddenDrawOptions& options) {
  Random unused(options.seed, Purpose::imputation, 0);
  CompletedTables tables(score, baselines, Completion(score.table(), unused));
  const Snapshot& last = *draws.back().snapshot;
  DrawPlan trial;
  if (!trial.add({.model = &last.model, .margins = &tables.add(last)}, most_model_parameters)) {
    return {};
  }
  // Tables come first, as the draws from one of them lack the variance between imputations.
  constexpr double most_levels = 1e8;
  const double table_cost = trial.cost() + (0.05 * tables.size()) + (0.2 * trial.value_count());
  const double room = std::min(most_values / trial.value_count(), most_levels / tables.size());
  const double affordable = options.draws ? *options.draws : options.budget / table_cost;
  const std::vector<int> positions =
      spaced(draws.size(), std::clamp(std::min(affordable, room), least_tables, most_tables));
  const auto count = static_cast<double>(positions.size());
  const double each = trial.cost() - trial.setup_cost() + (0.1 * trial.value_count());
  const double wanted =
      options.draws
          ? *options.draws
          : std::min({usual_draws, options.budget / 2 / each, most_values / trial.value_count()});
  const int repeats = options.wants_means ? 1 : std::max(static_cast<int>(wanted / count), 1);
  DrawPlan plan;
  for (const int position : positions) {
    const HiddenDraw& draw = draws[position];
    const DrawRequest request{.model = &draw.snapshot->model,
                              .margins = &tables.add(*draw.snapshot),
                              .chain = draw.chain,
                              .position = position,
                              .weight = draw.weight};
    for (int repeat = 0; repeat < repeats; ++repeat) {
      plan.add(request, most_model_parameters);
    }
    if (options.stop.stop_requested()) {
      break;
    }
  }
  if (plan.size() == 0) {
    return {};
  }
  const ChainEffort effort{.most_work = std::max(options.budget, 4 * plan.cost()) / plan.size(),
                           .stop = options.stop};
  return plan.run(options.wants_means ? predictive_pieces(options.seed, options.stop)
                                      : conjugate_draws(options.seed, Purpose::parameters, effort),
                  options.stop);
}

NamedTerms named(std::span<const VariableSet> terms, const Table& table) {
  NamedTerms all;
  for (const VariableSet& term : terms) {
    if (term.size() > 1) {
      std::vector<std::string>& names = all.emplace_back();
      std::ranges::for_each(term, [&](int one) { names.push_back(table.variables()[one].name); });
    }
  }
  return all;
}

}  // namespace

ParameterDraws draw_hidden_parameters(std::span<const HiddenDraw> chosen, Sampler sampler,
                                      const ConjugateScore& score, const Baselines& baselines,
                                      const HiddenDrawOptions& options) {
  if (chosen.empty()) {
    return {};
  }
  if (sampler != Sampler::joint) {
    return draw_from_completions(chosen, score, baselines, options);
  }
  const std::vector<int> positions = spaced(chosen.size(), options.draws.value_or(usual_draws));
  return parameters_of_cells(chosen, positions, score.table(), baselines);
}

ParameterDraws draw_hidden_parameters(const Analysis& analysis, const Result& result,
                                      std::span<const HiddenDraw> chosen,
                                      const Baselines& baselines,
                                      const HiddenDrawOptions& options) {
  const auto& score = dynamic_cast<const ConjugateScore&>(*analysis.problem().score);
  ParameterDraws draws = draw_hidden_parameters(chosen, result.sampler, score, baselines, options);
  if (draws.draws.empty() && !options.stop.stop_requested()) {
    throw InputError(
        "the models have too many parameters to draw. Choose smaller generators, or set "
        "search.max_order.");
  }
  return draws;
}

std::span<const HiddenDraw> hidden_draws_of(const Analysis& analysis, const Result& result) {
  if (!result.hidden || result.variable_names != analysis.table().variable_names()) {
    throw InputError("the result is not that of a search of this table. Search it first.");
  }
  constexpr std::size_t least_draws = 20;
  if (result.hidden->draws.size() < least_draws) {
    throw InputError(
        "the search was too short to draw what the table lacks. Raise search.seconds, or "
        "search.steps.");
  }
  return result.hidden->draws;
}

Table seen_table(const Table& table) {
  Holes holes{.impossible = table.holes().impossible};
  if (const std::optional<CellPattern>& pattern = table.holes().unobserved) {
    holes.impossible.push_back(*pattern);
  }
  return {table.variables(),
          occupied_cells(table),
          {table.counts().begin(), table.counts().end()},
          Reading(),
          std::move(holes)};
}

Result search_one_model(const Analysis& analysis, const Model& model, const std::stop_token& stop) {
  std::vector<VariableSet> absent = holes_of(model.generators());
  const Graph graph = model.graph();
  for (int first = 0; first < model.variable_count(); ++first) {
    for (const int second : VariableSet::first(first) - graph.neighbours(first)) {
      absent.push_back({first, second});
    }
  }
  return analysis.config().locating_errors([&] {
    Problem problem = analysis.problem();
    problem.space = Space::hierarchical;
    problem.require = named(model.generators(), analysis.table());
    problem.forbid = named(absent, analysis.table());
    problem.max_order.reset();
    SearchOptions options = analysis.config().search;
    options.start = "empty";
    options.verify = false;
    return sample(problem, options, {.stop = stop});
  });
}

}  // namespace primejump
