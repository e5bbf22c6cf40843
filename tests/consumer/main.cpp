// Prints the models and edges that `primejump run configs/czech.yaml --set search.seed=7` writes.

#include <cstdlib>
#include <exception>
#include <iostream>

#include <primejump/primejump.hpp>

int main(int argc, char** argv) try {
  const auto table = primejump::read_table(argc > 1 ? argv[1] : "czech.csv");
  const auto result = primejump::sample(
      {.space = primejump::Space::graphical, .score = primejump::conjugate_score(table)},
      {.sampler = primejump::Sampler::collapsed, .seed = 7});
  std::cout << primejump::models_csv(result) << primejump::edges_csv(result);
  return result.converged ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
