#include <primejump/simulation/simulate.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>

#include "simulation/clique_tables.hpp"
#include "simulation/effects.hpp"
#include "simulation/random_model.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr double most_cells = 1U << 21U;
constexpr double largest_effect = 20;
// About 2 GB while the table is built. A case costs as much as 20 values besides its own.
constexpr double most_values = 4e8;
constexpr double values_per_case = 20;

// Apart from each other, and from the streams of a search with the same seed.
enum class Stream : std::uint64_t { model = std::uint64_t{1} << 40U, effects, cases };

Random stream(std::uint64_t seed, Stream part) {
  return {seed, Purpose::resampling, static_cast<std::uint64_t>(part)};
}

void check(const TableShape& shape, const SimulationOptions& options) {
  const auto is_margin_of = [](const std::vector<double>& shares, const Variable& variable) {
    return shares.size() == variable.levels.size() &&
           std::abs(std::accumulate(shares.begin(), shares.end(), -1.0)) < 1e-9 &&
           std::ranges::min(shares) >= 0;
  };
  if (shape.variables.empty() ||
      !std::ranges::equal(shape.margins, shape.variables, is_margin_of)) {
    throw SettingError("margins", "each variable needs a share for each level, adding up to 1.");
  }
  const auto width = static_cast<double>(shape.variables.size());
  const double most_cases = std::floor(most_values / (width + values_per_case));
  if (shape.cases < 1 || static_cast<double>(shape.cases) > most_cases) {
    throw SettingError("cases", fmt::format("{} is out of range for {}. Give 1 to {}.", shape.cases,
                                            counted(width, "variable"), with_commas(most_cases)));
  }
  if (std::isnan(options.effect) || options.effect <= 0 || options.effect > largest_effect) {
    throw SettingError("effect", fmt::format("{} is out of range. Give a number above 0, up to {}.",
                                             options.effect, largest_effect));
  }
}

VariableSet varying_variables(const TableShape& shape) {
  VariableSet varying;
  for (int variable = 0; variable < std::ssize(shape.margins); ++variable) {
    if (std::ranges::count_if(shape.margins[variable], [](double share) { return share > 0; }) >
        1) {
      varying.insert(variable);
    }
  }
  return varying;
}

Model given_model(const std::string& text, const TableShape& shape) {
  std::vector<std::string> names(shape.variables.size());
  std::ranges::transform(shape.variables, names.begin(), &Variable::name);
  Model model;
  try {
    model = parse_model(text, names);
  } catch (const InputError& error) {
    throw SettingError(
        "model", fmt::format("{} (The names come from 'variables' or 'like'.)", error.what()));
  }
  const Graph graph = model.graph();
  for (const int constant : VariableSet::first(model.variable_count()) - varying_variables(shape)) {
    if (!graph.neighbours(constant).empty()) {
      throw SettingError("model",
                         fmt::format("{} is constant, so it cannot interact. Leave it out.",
                                     in_quotes(names[constant])));
    }
  }
  return model;
}

JunctionTree drawable_cover(const Model& model, std::span<const int> levels, bool is_given) {
  double effect_cells = 0;
  for (const VariableSet& generator : model.generators()) {
    effect_cells +=
        std::accumulate(generator.begin(), VariableSet::end(), 1.0,
                        [&](double cells, int one) { return cells * (1 + levels[one]); });
  }
  auto tree = effect_cells <= most_cells ? chordal_cover(model.generators(), levels, most_cells)
                                         : std::nullopt;
  if (!tree) {
    throw SettingError(
        is_given ? "model" : "degree",
        fmt::format("the model is too large to draw from exactly: its {} would have more than {} "
                    "cells. Use fewer edges, smaller generators or fewer levels.",
                    effect_cells <= most_cells ? "junction tree" : "effects",
                    with_commas(most_cells)));
  }
  return std::move(*tree);
}

}  // namespace

Simulation simulate(const TableShape& shape, const SimulationOptions& options) {
  check(shape, options);
  std::vector<int> levels(shape.margins.size());
  std::ranges::transform(shape.margins, levels.begin(), std::ranges::ssize);

  Random random = stream(options.seed, Stream::model);
  Model model = options.model
                    ? given_model(*options.model, shape)
                    : random_model(options.random, levels, varying_variables(shape), random);
  const JunctionTree tree = drawable_cover(model, levels, options.model.has_value());

  random = stream(options.seed, Stream::effects);
  std::vector<Effect> interactions = random_interactions(model, levels, options.effect, random);
  CliqueTables tables(tree, levels, interactions);
  auto effects = tables.fit_margins(shape.margins);
  if (!effects) {
    throw SettingError("effect", fmt::format("{} ties the variables so tightly that their margins "
                                             "cannot be set. Use a smaller effect or fewer edges.",
                                             options.effect));
  }
  std::ranges::move(interactions, std::back_inserter(*effects));

  random = stream(options.seed, Stream::cases);
  return {.options = options,
          .model = std::move(model),
          .effects = std::move(*effects),
          .table = Table(shape.variables, tables.draw(shape.cases, random),
                         std::vector(shape.cases, 1.0), {.notes = shape.notes})};
}

Space Simulation::space() const {
  if (!options.model) {
    return options.random.space;
  }
  return model.is_graphical() ? Space::graphical : Space::hierarchical;
}

std::string Simulation::summary() const {
  std::string kind = model.is_graphical() ? "graphical" : "hierarchical";
  kind = model.is_decomposable() ? "decomposable" : kind;
  const int edges = model.edge_count();
  return wrap(fmt::format("Drew {} of {} from {}.", counted(table.total(), "case"),
                          counted(table.variable_count(), "variable"),
                          edges == 0
                              ? "the independence model"
                              : fmt::format("a {} model with {}", kind, counted(edges, "edge"))),
              2) +
         wrap(format_generators(model.generators(), table.variable_names()), 3, "  ");
}

}  // namespace primejump
