#include <primejump/prior/resolve_prior.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>

#include "prior/block_design.hpp"
#include "prior/cells.hpp"
#include "prior/sources.hpp"
#include "text.hpp"

namespace primejump {
namespace {

// Fits lose the smaller cells to rounding long before a double does.
constexpr double least_weight_ratio = 1e-30;

void add(ResolvedPrior& prior, PriorUsed::Source source, PriorPart part, const Table& data) {
  const std::string key = fmt::format("prior.{}", source.setting);
  for (PriorTable::Block& block : part.blocks) {
    for (const PriorTable::Block& earlier : prior.table.blocks) {
      if (earlier.variables.intersects(block.variables)) {
        throw SettingError(
            key,
            fmt::format("prior.{} already sets the prior of {}. Use one setting for each "
                        "variable, and for variables that a structural zero ties together.",
                        prior.used.sources.size() == 1 ? prior.used.sources.front().setting
                                                       : "table or another setting",
                        format_term(earlier.variables & block.variables, data.variable_names())));
      }
    }
    const auto least = std::ranges::min_element(block.weights);
    if (!std::isnormal(*least) || *least < least_weight_ratio * std::ranges::max(block.weights)) {
      const auto cell = static_cast<int>(least - block.weights.begin());
      throw SettingError(
          key, fmt::format("the cell ({}) gets less than {:g} of the largest cell's weight, which "
                           "is as good as improper. Give less extreme values.",
                           format_cell(pattern_of(cell, block.variables, levels_of(data)), data),
                           least_weight_ratio));
    }
    prior.table.blocks.push_back(std::move(block));
  }
  source.terms = maximal_sets(std::move(part.terms));
  prior.used.sources.push_back(std::move(source));
}

}  // namespace

PriorPart from_parameters(std::span<const ChosenParameter> parameters, const Table& data) {
  constexpr const char* key = "prior.parameters";
  PriorPart part;
  std::vector<CellPattern> patterns;
  std::set<CellPattern> seen;
  std::vector<double> values;
  for (const ChosenParameter& parameter : parameters) {
    const CellPattern& pattern = patterns.emplace_back(find_parameter(key, parameter.of, data));
    values.push_back(parameter.is_odds_ratio ? std::log(parameter.value) : parameter.value);
    if (!seen.insert(pattern).second) {
      throw SettingError(key, fmt::format("the parameter of {} is given twice. Keep one of them.",
                                          format_cell(pattern, data)));
    }
    if (!std::isfinite(values.back())) {
      throw SettingError(key, fmt::format("{} cannot be the odds ratio of {}. Give a positive "
                                          "number, or its logarithm as 'value'.",
                                          parameter.value, format_cell(pattern, data)));
    }
    part.terms.push_back(variables_of(pattern));
  }
  for (const BlockDesign& design : group_patterns(key, patterns, data)) {
    part.blocks.push_back(design.block(design.probabilities(design.select(values))));
  }
  return part;
}

std::string PriorUsed::describe(std::span<const std::string> names) const {
  std::vector<std::string> parts;
  VariableSet covered;
  for (const Source& source : sources) {
    parts.push_back(fmt::format(
        "from {} on {}",
        source.file.empty() ? fmt::format("prior.{}", source.setting) : in_quotes(source.file),
        shorten(format_generators(source.terms, names), 80)));
    std::ranges::for_each(source.terms, [&](const VariableSet& term) { covered |= term; });
  }
  if (covered.size() < std::ssize(names)) {
    parts.emplace_back(sources.empty() ? "spread evenly" : "otherwise even");
  }
  return fmt::format("Prior table: weight {:g}, {}.", alpha, fmt::join(parts, ", "));
}

ResolvedPrior resolve_prior(const PriorOptions& options, double alpha, const Table& data,
                            const ReadOptions& reading) {
  ResolvedPrior prior{.used = {.alpha = alpha}};
  if (!options.elicits_alpha() && (!std::isfinite(alpha) || alpha <= 0)) {
    throw SettingError("prior.alpha", fmt::format("{} makes the prior improper. Give a positive "
                                                  "number; 1 is usual.",
                                                  alpha));
  }
  if (options.table) {
    add(prior, {"table", {}}, from_table(*options.table, data), data);
  } else if (options.table_file) {
    add(prior, {"table", {}, options.table_file->filename().string()},
        from_table(read_expert_table(*options.table_file, data, reading), data), data);
  }
  if (!options.parameters.empty()) {
    add(prior, {"parameters", {}}, from_parameters(options.parameters, data), data);
  }
  if (!options.hyperparameters.empty()) {
    add(prior, {"hyperparameters", {}}, from_hyperparameters(options.hyperparameters, alpha, data),
        data);
  }
  if (!options.statements.empty()) {
    Elicited elicited = from_statements(
        options.statements, options.elicits_alpha() ? std::nullopt : std::optional(alpha), data);
    add(prior, {"statements", {}}, std::move(elicited.part), data);
    prior.used.alpha = elicited.alpha;
    prior.statements = std::move(elicited.statements);
  }
  return prior;
}

}  // namespace primejump
