// A model prior that distrusts hubs, checked by reweighting the posterior under a flat prior.

#include <cmath>
#include <cstdlib>
#include <iostream>

#include <primejump/primejump.hpp>

namespace pj = primejump;

namespace {

double log_prior(const pj::Model& model) {
  const pj::Graph graph = model.graph();
  double penalty = 0;
  for (int variable = 0; variable < graph.vertex_count(); ++variable) {
    penalty += std::pow(graph.neighbours(variable).size(), 2);
  }
  return -0.2 * penalty;
}

}  // namespace

int main() try {
  const auto score = pj::conjugate_score(pj::read_table(CZECH_CSV));
  const pj::Result result =
      pj::sample({.space = pj::Space::decomposable, .score = score, .prior = log_prior},
                 {.sampler = pj::Sampler::collapsed});
  std::cout << result.summary();

  const pj::Result flat = pj::sample({.space = pj::Space::decomposable, .score = score},
                                     {.sampler = pj::Sampler::enumerate, .listed_models = 20'000});
  const pj::Inclusion& edge = result.edge("systol", "protein");
  double with_edge = 0;
  double total = 0;
  for (const pj::RankedModel& ranked : flat.models) {
    const double weight = ranked.probability * std::exp(log_prior(ranked.model));
    with_edge += ranked.model.contains(edge.variables) ? weight : 0;
    total += weight;
  }
  std::cout << "\nsystol-protein: " << edge.probability << ", by reweighting " << with_edge / total
            << ", under the flat prior " << flat.edge("systol", "protein").probability << '\n';
  const bool is_right = result.converged && std::abs(edge.probability - with_edge / total) < 0.012;
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
