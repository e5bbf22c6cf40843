// A birth-and-death move: checked on a small space, then added to a search of a larger one.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <utility>
#include <vector>

#include <primejump/primejump.hpp>

namespace pj = primejump;

namespace {

/// Tosses a coin, and then removes one of the edges or adds one of the missing ones.
std::optional<pj::Proposal> birth_or_death(const pj::Model& model, pj::Random& random) {
  pj::Graph graph = model.graph();
  const bool removes = random.uniform() < 0.5;
  std::vector<std::pair<int, int>> choices;
  double others = 0;
  for (int second = 0; second < graph.vertex_count(); ++second) {
    for (int first = 0; first < second; ++first) {
      if (graph.has_edge(first, second) == removes) {
        choices.emplace_back(first, second);
      } else {
        ++others;
      }
    }
  }
  if (choices.empty()) {
    return std::nullopt;
  }
  const auto count = static_cast<int>(choices.size());
  const auto [first, second] = choices[random.below(count)];
  graph.flip_edge(first, second);
  // The way back chooses among the other pairs and this one.
  return pj::Proposal{.model = pj::Model(graph), .log_hastings = std::log(count / (others + 1))};
}

std::optional<pj::Proposal> without_ratio(const pj::Model& model, pj::Random& random) {
  const auto proposal = birth_or_death(model, random);
  return proposal ? std::optional(pj::Proposal{.model = proposal->model}) : std::nullopt;
}

pj::Problem czech(const pj::ReadOptions& options) {
  return {.space = pj::Space::decomposable,
          .score = pj::conjugate_score(pj::read_table(CZECH_CSV, options))};
}

}  // namespace

int main() try {
  const pj::Move move{.name = "birth or death", .propose = birth_or_death, .share = 0.2};
  const pj::Problem small = czech({.variables = {{"smoke", "mental", "phys", "systol"}}});
  const pj::MoveCheck right = pj::check_move(small, move, {.draws = 2000});
  const pj::MoveCheck wrong = pj::check_move(small, {.propose = without_ratio}, {.draws = 2000});
  std::cout << right.summary() << "\nWithout its Hastings ratio:\n" << wrong.summary();

  const pj::Problem problem = czech({});
  const pj::Result result = pj::sample(problem, {.moves = {move}, .tolerance = 0.01});
  const pj::Result exact = pj::sample(problem, {.sampler = pj::Sampler::enumerate});
  double error = 0;
  for (std::size_t edge = 0; edge < exact.edges.size(); ++edge) {
    error =
        std::max(error, std::abs(result.edges[edge].probability - exact.edges[edge].probability));
  }
  const pj::MoveCounts& counts = result.diagnostics.moves.front();
  std::cout << '\n'
            << counts.accepted << " of " << counts.proposals
            << " proposals were accepted. The largest error of an edge is " << error << '\n';
  const bool is_right = right.passed() && !wrong.passed() && counts.accepted > 0 && error < 0.04;
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
