#include "search/settings.hpp"

#include <cmath>
#include <cstddef>

#include <fmt/core.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/cached_score.hpp>
#include <primejump/samplers/log_math.hpp>
#include <primejump/samplers/mover.hpp>

#include "conditional/division.hpp"
#include "evidence/conjugate.hpp"
#include "search/hidden_cases.hpp"
#include "supervisor.hpp"

namespace primejump {
namespace {

// The result has a row for every pair.
constexpr std::size_t most_variables = 3000;
constexpr std::size_t most_enumerated = 1'000'000;
// `auto` enumerates up to this many models, if that is also quick. Any space this tiny counts as
// quick.
constexpr std::size_t most_chosen = 40'000;
constexpr std::size_t tiny_space = 128;
constexpr double quick_cost = 1e6;
// The built-in moves keep the rest, so that every model stays within reach.
constexpr double most_custom_share = 0.9;

template <class Number>
void check_range(const char* key, Number value, Number least, Number most, const char* usual) {
  if (value >= least && value <= most) {
    return;
  }
  throw SettingError(
      key, fmt::format("{} is out of range. Give a number from {} to {}; {} is usual.", value,
                       least, most, usual));
}

void check_numbers(const Problem& problem, const SearchOptions& options) {
  check_resources(options.threads, options.seconds);
  check_range("search.chains", options.chains, 1, 256, "4");
  check_range("search.tolerance", options.tolerance, 1e-5, 0.5, "0.003");
  check_range("search.memory", options.memory, 16, 1 << 20, "1024");
  check_range("output.models", options.listed_models, 1, 1'000'000, "100");
  if (options.steps) {
    check_range<std::int64_t>("search.steps", *options.steps, 1, 1'000'000'000'000'000, "1000000");
  }
  if (problem.max_order && *problem.max_order < 1) {
    throw SettingError("search.max_order",
                       fmt::format("{} would exclude the main effects. Give 1 or more; 2 allows "
                                   "pairwise interactions only.",
                                   *problem.max_order));
  }
}

std::vector<VariableSet> find_terms(const char* key, const NamedTerms& terms,
                                    std::span<const std::string> names) {
  std::vector<VariableSet> sets;
  for (const auto& term : terms) {
    try {
      sets.push_back(find_variables(term, names));
    } catch (const InputError& error) {
      throw SettingError(key, error.what());
    }
    if (term.size() < 2) {
      throw SettingError(key, fmt::format("{} is not an interaction, and main effects are in every "
                                          "model. Name two or more variables in each term.",
                                          format_term(sets.back(), names)));
    }
  }
  return sets;
}

const char* name_of(Space space) {
  if (space == Space::hierarchical) {
    return "hierarchical";
  }
  return space == Space::graphical ? "graphical" : "decomposable";
}

void refuse(const ModelSpace& space, const Connectivity& connectivity,
            std::span<const std::string> names) {
  const std::string variables = format_term(connectivity.variables, names);
  if (connectivity.verdict != Connectivity::Verdict::empty) {
    throw SettingError(
        "search.require",
        fmt::format(
            "the required edges among {} leave a cycle without a chord, and under "
            "search.forbid and search.max_order the sampler {} move between the ways of "
            "adding chords. Require the chords that you want, loosen those settings, or set "
            "search.space: graphical.",
            variables,
            connectivity.verdict == Connectivity::Verdict::unknown ? "may not be able to"
                                                                   : "cannot"));
  }
  throw SettingError(
      "search.require",
      fmt::format("in the {} space the required terms force {} {}, which search.forbid or "
                  "search.max_order rules out, so no model is left. Loosen one of them.",
                  name_of(space.kind()),
                  space.required().contains(connectivity.variables) ? "the term" : "chords among",
                  variables));
}

Model find_start(const ModelSpace& space, Model smallest, const Score& score,
                 const SearchOptions& options) {
  const std::string& text = options.start;
  if (text == "conditional") {
    check_divisible(score, options.conditional);
  }
  const bool is_given = !is_dispersed(options) && text != "empty" && text != "auto";
  Model start = std::move(smallest);
  if (is_given) {
    try {
      start = parse_model(text, score.variable_names());
    } catch (const InputError& error) {
      throw SettingError("search.start",
                         fmt::format("{} It can be auto, dispersed, empty, conditional or a model.",
                                     error.what()));
    }
    if (!space.contains(start)) {
      throw SettingError(
          "search.start",
          fmt::format("'{}' is not a {} model that meets search.require, search.forbid "
                      "and search.max_order. Give one that is, or dispersed.",
                      text, name_of(space.kind())));
    }
  }
  for (const Component& component : score.split(start).components) {
    if (score.log_evidence(component) == log_zero) {
      throw SettingError(
          is_given ? "search.start" : "search.require",
          fmt::format("the component on {} is too large to score. {} Give fewer terms.",
                      format_term(component.variables, score.variable_names()),
                      describe_size_limit(score)));
    }
  }
  return start;
}

bool is_quick_to_score(std::span<const Model> models, const Score& score) {
  constexpr std::size_t sampled = 64;
  double cost = 0;
  for (std::size_t sample = 0; sample < sampled && models.size() > tiny_space; ++sample) {
    for (const Component& component :
         score.split(models[mix_bits(sample) % models.size()]).components) {
      cost += component.is_saturated() ? 0 : score.cost(component);
    }
  }
  return cost / sampled * static_cast<double>(models.size()) <= quick_cost;
}

Constraints find_constraints(const Problem& problem) {
  const auto& names = problem.score->variable_names();
  Constraints constraints{.required = find_terms("search.require", problem.require, names),
                          .forbidden = find_terms("search.forbid", problem.forbid, names),
                          .max_order = problem.max_order};
  for (const VariableSet& lists : forbidden_list_terms(problem)) {
    const Model required(static_cast<int>(names.size()), constraints.required);
    if (problem.space == Space::hierarchical ? required.contains(lists)
                                             : required.graph().is_complete(lists)) {
      throw SettingError(
          "population.all_lists_term",
          fmt::format("the term {} is required, and it joins all the lists, which leaves the size "
                      "of the population to the prior alone. Set this to true to allow that.",
                      format_term(lists, names)));
    }
    constraints.forbidden.push_back(lists);
  }
  return constraints;
}

/// Users' moves settle what `auto` means, since no other sampler would make them.
Sampler wanted_sampler(const Score& score, const SearchOptions& options) {
  if (options.moves.empty()) {
    return options.sampler;
  }
  check_moves(options.moves, most_custom_share);
  if (const Table* table = table_with_hidden_cases(score);
      table != nullptr && table->holes().unobserved) {
    throw SettingError("moves",
                       "unobserved cells need the joint sampler, whose moves also change the "
                       "parameters. Remove the custom moves.");
  }
  if (options.sampler == Sampler::joint || options.sampler == Sampler::enumerate) {
    throw SettingError("search.sampler",
                       "only the collapsed sampler makes custom moves. Use auto or collapsed, or "
                       "remove the moves.");
  }
  return Sampler::collapsed;
}

}  // namespace

ModelSpace make_space(const Problem& problem) {
  if (!problem.score || problem.score->variable_names().empty()) {
    throw SettingError("score",
                       "the problem has no score on any variable. Set Problem::score, for "
                       "instance to conjugate_score(table).");
  }
  const auto& names = problem.score->variable_names();
  if (names.size() > most_variables) {
    throw SettingError(
        "data.variables",
        fmt::format("a search can have up to {} variables, and there are {}. Select fewer.",
                    most_variables, names.size()));
  }
  if (problem.space == Space::hierarchical &&
      dynamic_cast<const NodewiseScore*>(problem.score.get()) != nullptr) {
    throw SettingError("search.space",
                       "the pseudo-likelihood scores graphs, and cannot tell hierarchical models "
                       "apart. Use graphical or decomposable, or set search.score: conjugate.");
  }
  return {problem.space, static_cast<int>(names.size()), find_constraints(problem)};
}

Plan make_plan(const Problem& problem, const SearchOptions& options) {
  check_numbers(problem, options);
  Plan plan{.space = make_space(problem)};
  const auto& names = problem.score->variable_names();
  const Sampler wanted = wanted_sampler(*problem.score, options);
  const Connectivity connectivity = check_connectivity(plan.space);
  const bool connected = connectivity.verdict == Connectivity::Verdict::connected;
  if (connectivity.verdict == Connectivity::Verdict::empty) {
    refuse(plan.space, connectivity, names);
  }
  if (const std::optional<Sampler> latent = latent_sampler(*problem.score, wanted)) {
    plan.sampler = *latent;
  } else if (wanted == Sampler::enumerate) {
    plan.models = enumerate_models(plan.space, most_enumerated);
    if (!plan.models) {
      throw SettingError(
          "search.sampler",
          fmt::format("the {} space on these {} variables is too large to enumerate; "
                      "the limit is {} models. Use auto or collapsed.",
                      name_of(problem.space), names.size(), most_enumerated));
    }
  } else if (wanted == Sampler::automatic && !(options.steps && connected)) {
    plan.models = enumerate_models(plan.space, most_chosen);
    if (plan.models && connected && !is_quick_to_score(*plan.models, *problem.score)) {
      plan.models.reset();
    }
  }
  if (plan.models) {
    plan.sampler = Sampler::enumerate;
  }
  if (!connected && (!plan.models || plan.models->empty())) {
    refuse(plan.space, connectivity, names);
  }
  plan.start = find_start(plan.space, connected ? connectivity.model : plan.models->front(),
                          *problem.score, options);
  return plan;
}

void check(const Problem& problem, const SearchOptions& options) {
  static_cast<void>(make_plan(problem, options));
}

}  // namespace primejump
