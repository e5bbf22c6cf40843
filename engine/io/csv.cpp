#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/report.hpp>

#include "io/csv_cells.hpp"
#include "io/names.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_indicators = 1000;

constexpr std::string_view inclusion_heading =
    "term,probability,probability_se,prior,prior_se,log_bayes_factor,bayes_factor_note,mixing,rhat,"
    "ess\n";

std::string inclusion_cells(const Inclusion& term, const Result& result) {
  return fmt::format("{},{},{},{},{},{},{},{},{},{}\n",
                     text_cell(format_term(term.variables, result.variable_names)),
                     number_cell(term.probability), number_cell(term.probability_se),
                     number_cell(term.prior), number_cell(term.prior_se),
                     number_cell(term.log_bayes_factor), text_cell(term.bayes_factor_note),
                     name_of(term.mixing), number_cell(term.rhat), number_cell(term.ess));
}

std::pair<int, int> ends_of(const Inclusion& edge) {
  return {edge.variables.front(), *std::next(edge.variables.begin())};
}

// Every pair, or on a wide table the least certain ones: a constant column tells nothing.
std::vector<const Inclusion*> indicated_edges(const Result& result) {
  std::vector<const Inclusion*> edges;
  edges.reserve(result.edges.size());
  for (const Inclusion& edge : result.edges) {
    edges.push_back(&edge);
  }
  if (edges.size() > most_indicators) {
    std::ranges::sort(edges, {}, [](const Inclusion* edge) {
      return std::pair(-edge->probability * (1 - edge->probability), edge);
    });
    edges.resize(most_indicators);
    std::ranges::sort(edges);
  }
  return edges;
}

}  // namespace

std::string models_csv(const Result& result) {
  std::string csv =
      "rank,model,probability,probability_se,log_evidence,log_evidence_se,grade,"
      "fast_log_evidence\n";
  for (int rank = 1; const RankedModel& ranked : result.models) {
    const Evidence& evidence = ranked.evidence;
    csv +=
        fmt::format("{},{},{},{},{},{},{},{}\n", rank++,
                    text_cell(format_generators(ranked.model.generators(), result.variable_names)),
                    number_cell(ranked.probability), number_cell(ranked.probability_se),
                    number_cell(evidence.log_evidence), number_cell(evidence.log_evidence_se),
                    name_of(evidence.grade), number_cell(evidence.fast_log_evidence));
  }
  return csv;
}

std::string edges_csv(const Result& result) {
  std::string csv = fmt::format("from,to,{}", inclusion_heading);
  for (const Inclusion& edge : result.edges) {
    const auto [first, second] = ends_of(edge);
    csv += fmt::format("{},{},{}", text_cell(result.variable_names[first]),
                       text_cell(result.variable_names[second]), inclusion_cells(edge, result));
  }
  return csv;
}

std::string terms_csv(const Result& result) {
  std::string csv = fmt::format("order,{}", inclusion_heading);
  for (const Inclusion& term : result.terms) {
    csv += fmt::format("{},{}", term.variables.size(), inclusion_cells(term, result));
  }
  return csv;
}

std::string draws_csv(const Result& result) {
  std::string csv = ".chain,.iteration,.draw,lp__,edge_count";
  std::vector<std::pair<int, int>> pairs;
  for (const Inclusion* edge : indicated_edges(result)) {
    csv +=
        fmt::format(",{}", text_cell("edge" + format_term(edge->variables, result.variable_names)));
    pairs.push_back(ends_of(*edge));
  }
  csv += result.reweighted ? ",.log_weight\n" : "\n";

  std::size_t draw_number = 0;
  for (std::size_t chain = 0; chain < result.draws.size(); ++chain) {
    for (std::size_t iteration = 1; const Draw& draw : result.draws[chain]) {
      const Graph graph = draw.model.graph();
      fmt::format_to(std::back_inserter(csv), "{},{},{},{},{}", chain + 1, iteration++,
                     ++draw_number, number_cell(draw.log_posterior), graph.edge_count());
      for (const auto& [first, second] : pairs) {
        csv += graph.has_edge(first, second) ? ",1" : ",0";
      }
      csv += result.reweighted ? fmt::format(",{}\n", number_cell(draw.log_weight)) : "\n";
    }
  }
  return csv;
}

}  // namespace primejump
