// Searches the Czech autoworkers table through the installed package, and checks the answer.

#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>

#include <primejump/primejump.hpp>

namespace {

primejump::Result search(const char* file) {
  const auto table = primejump::read_table(file);
  const primejump::Problem problem{
      .space = primejump::Space::graphical,
      .score = primejump::conjugate_score(table, {.alpha = 1.0}),
      .prior = [](const primejump::Model& model) { return -0.5 * model.edge_count(); }};
  return primejump::sample(problem, {.chains = 4, .seed = 7});
}

bool is_right(const primejump::Result& result) {
  const auto is_near = [&](const char* first, const char* second, double expected) {
    const double probability = result.edge(first, second).probability;
    std::cout << first << '-' << second << ": " << probability << ", expected " << expected << '\n';
    return std::abs(probability - expected) < 0.015;
  };
  // The posterior under a uniform prior has the last edge at 0.158. Reweighting its models by the
  // prior above gives 0.105.
  return result.converged && is_near("smoke", "phys", 1) && is_near("smoke", "mental", 0) &&
         is_near("mental", "family", 0.105);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto result = search(argc > 1 ? argv[1] : "czech.csv");
  std::cout << result.summary();
  return is_right(result) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
