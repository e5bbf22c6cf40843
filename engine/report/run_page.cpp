#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <primejump/io/report.hpp>
#include <primejump/report/html.hpp>

#include "report/excerpt.hpp"
#include "report/page.hpp"
#include "report/search_parts.hpp"

namespace primejump {
namespace {

// The probabilities from which an edge counts as present, and up to which as absent.
constexpr double present = 0.9;
constexpr double absent = 0.1;

/// Counts over the whole result, of which the page has only an excerpt.
Json tally_json(const Result& result) {
  const auto edges_with = [&](const auto& test) {
    return std::ranges::count_if(result.edges, test, &Inclusion::probability);
  };
  Json tally;
  tally["pairs"] = result.edges.size();
  tally["present"] = edges_with([](double value) { return value >= present; });
  tally["undecided"] = edges_with([](double value) { return value > absent && value < present; });
  tally["absent"] = edges_with([](double value) { return value <= absent; });
  tally["terms"] = result.terms.size();
  if (const auto& table = result.parameters) {
    tally["effects"] = std::ranges::count_if(
        table->parameters, [](const Contrast& one) { return one.variables.size() > 1; });
    tally["parameter_draws"] = table->draws.size();
  }
  if (const auto& sensitivity = result.sensitivity) {
    const auto flips = [](const std::vector<Sensitivity::Term>& terms) {
      return std::ranges::count(terms, Sensitivity::Flip::yes, &Sensitivity::Term::flip);
    };
    tally["flips"] = flips(sensitivity->edges) + flips(sensitivity->terms);
  }
  return tally;
}

Json traces_json(const Result& result) {
  constexpr std::size_t most_chains = 8;
  constexpr std::size_t most_points = 250;
  Json traces = Json::array();
  for (const std::vector<Draw>& chain : result.draws) {
    if (result.sampler == Sampler::enumerate || chain.empty() || traces.size() == most_chains) {
      continue;
    }
    Json& trace = traces.emplace_back();
    const std::size_t stride = (chain.size() + most_points - 1) / most_points;
    for (std::size_t index = 0; index < chain.size(); index += stride) {
      trace["draw"].push_back(index + 1);
      trace["log_posterior"].push_back(chain[index].log_posterior);
      trace["edge_count"].push_back(chain[index].model.edge_count());
    }
  }
  return traces;
}

}  // namespace

std::string to_html(const Config& config, const Table& table, const Result& result) {
  Document contents = search_contents("run", config, table, result.models);
  contents.add("thresholds", {{"present", present}, {"absent", absent}});
  contents.add("tally", tally_json(result));
  contents.add("traces", traces_json(result));
  if (result.population) {
    contents.add("population_svg", population_svg(*result.population));
  }
  contents.add_document("result", to_json(table, excerpt_of(result)));
  return page_with(contents.finish());
}

}  // namespace primejump
