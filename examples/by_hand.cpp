// Steps a chain by hand to estimate the mean number of edges, and checks it by enumeration.

#include <cmath>
#include <cstdlib>
#include <iostream>

#include <primejump/primejump.hpp>

namespace pj = primejump;

int main() try {
  const pj::Table table =
      pj::read_table(CZECH_CSV, {.variables = {{"smoke", "systol", "protein", "family"}}});
  const pj::Problem problem{.space = pj::Space::decomposable, .score = pj::conjugate_score(table)};

  pj::Stepper chain(problem, {.seed = 7});
  chain.step(1000);
  constexpr int draws = 50'000;
  double edges = 0;
  for (int draw = 0; draw < draws; ++draw) {
    chain.step(20);
    edges += chain.model().edge_count();
  }
  std::cout << "After " << chain.steps() << " steps the chain is at "
            << pj::format_generators(chain.model().generators(), table.variable_names())
            << ", with log posterior " << chain.log_posterior() << '\n';

  double expected = 0;
  for (const pj::Inclusion& edge : pj::sample(problem, {.sampler = pj::Sampler::enumerate}).edges) {
    expected += edge.probability;
  }
  std::cout << "Mean number of edges " << edges / draws << ", by enumeration " << expected << '\n';
  return std::abs(edges / draws - expected) < 0.02 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
