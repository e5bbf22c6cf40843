#include "report/search_parts.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "io/names.hpp"
#include "report/best_fit.hpp"

namespace primejump {

template <>
inline constexpr auto names_of<ModelPrior::Kind> =
    std::array{"inclusion_probability", "uniform", "beta_binomial", "custom"};

namespace {

Json settings_json(const Config& config, Names names) {
  const Problem& problem = config.problem;
  const ModelPrior prior =
      problem.prior.value_or(ModelPrior::usual(static_cast<int>(names.size())));
  Json settings;
  settings["score"] = name_of(config.score);
  settings["alpha"] = config.conjugate.alpha;
  settings["prior_blocks"] = Json::array();
  for (const PriorTable::Block& block : config.conjugate.prior_table.blocks) {
    settings["prior_blocks"].push_back(names_json(block.variables, names));
  }
  settings["model_prior"] = {{"kind", name_of(prior.kind())}, {"parameters", prior.parameters()}};
  settings["require"] = problem.require;
  settings["forbid"] = problem.forbid;
  settings["max_order"] = problem.max_order ? Json(*problem.max_order) : Json();
  settings["population"] = {{"all_lists_term", problem.population.all_lists_term},
                            {"shape", problem.population.prior.shape},
                            {"rate", problem.population.prior.rate}};
  // JavaScript's numbers would round it.
  settings["seed"] = std::to_string(config.search.seed);
  return settings;
}

Json structure_json(const Decomposition& parts, Names names) {
  Json structure;
  structure["components"] = Json::array();
  for (const Component& component : parts.components) {
    structure["components"].push_back(
        {{"variables", names_json(component.variables, names)},
         {"generators", generators_json(component.generators, names)}});
  }
  structure["separators"] = generators_json(parts.separators, names);
  return structure;
}

}  // namespace

std::span<const RankedModel> shown_models(std::span<const RankedModel> models) {
  const std::size_t most = models.front().model.variable_count() <= 200 ? 10 : 3;
  return models.first(std::min(models.size(), most));
}

Document search_contents(std::string_view kind, const Config& config, const Table& table,
                         std::span<const RankedModel> models) {
  const std::vector<std::string> names = table.variable_names();
  // Structural zeros tie variables together, which changes the components.
  const std::shared_ptr<const Score> score =
      table.holes().impossible.empty() ? nullptr : conjugate_score(table, config.conjugate);
  const auto split = [&](const Model& model) {
    return score ? score->split(model) : decompose(model);
  };
  Json structures = Json::array();
  for (const RankedModel& ranked : shown_models(models)) {
    structures.push_back(structure_json(split(ranked.model), names));
  }
  Document contents;
  contents.add("kind", kind);
  contents.add("settings", settings_json(config, names));
  contents.add("structures", structures);
  const Model& best = models.front().model;
  contents.add("fit", best_fit_json(best, split(best), table));
  return contents;
}

}  // namespace primejump
