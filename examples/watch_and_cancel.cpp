// Watches a run that would take days, cancels it, and uses what it has found so far.

#include <cstdlib>
#include <iostream>
#include <stop_token>

#include <primejump/primejump.hpp>

namespace pj = primejump;

int main() try {
  const pj::Problem problem{.space = pj::Space::decomposable,
                            .score = pj::conjugate_score(pj::read_table(CZECH_CSV))};

  // Any thread can request the stop.
  std::stop_source source;
  const auto watch = [&](const pj::Progress& progress) {
    std::cout << progress.steps << " steps after " << progress.seconds_elapsed << " s\n";
    if (progress.steps > 2'000'000) {
      source.request_stop();
    }
  };
  const pj::Result result = pj::sample(problem, {.steps = 10'000'000'000'000},
                                       {.on_progress = watch, .stop = source.get_token()});

  std::cout << result.verdict << '\n';
  const bool is_right = result.stop_reason == pj::StopReason::interrupted && !result.converged &&
                        result.edge("mental", "phys").probability > 0.99;
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
