// Passes a table from memory, by level names and by codes, and checks a Bayes factor by hand.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include <primejump/primejump.hpp>

namespace pj = primejump;

namespace {

/// The Dirichlet-multinomial evidence of a margin, with a prior weight of 1 spread over its cells.
double log_evidence(const std::vector<double>& counts) {
  const double weight = 1 / static_cast<double>(counts.size());
  double total = 0;
  double result = 0;
  for (const double count : counts) {
    total += count;
    result += pj::log_gamma(weight + count) - pj::log_gamma(weight);
  }
  return result - pj::log_gamma(1 + total);
}

}  // namespace

int main() try {
  using Names = std::vector<std::string>;
  const std::vector<double> counts{30, 15, 12, 28};

  // As in a file, a column called count holds the counts. Without one, each row is a case.
  const std::vector<pj::Column> columns{{"arm", Names{"drug", "drug", "placebo", "placebo"}},
                                        {"outcome", Names{"better", "same", "better", "same"}},
                                        {"count", counts}};
  const pj::Table by_names = pj::make_table(columns);
  const pj::Table by_codes({{"arm", {"drug", "placebo"}}, {"outcome", {"better", "same"}}},
                           {{0, 0, 1, 1}, {0, 1, 0, 1}}, counts);

  const double expected = log_evidence(counts) - log_evidence({45, 40}) - log_evidence({42, 43});
  bool is_right = true;
  for (const pj::Table& table : {by_names, by_codes}) {
    const pj::Result result = pj::sample({.score = pj::conjugate_score(table)});
    const double found = result.edge("arm", "outcome").log_bayes_factor.value();
    std::cout << "Log Bayes factor " << found << ", by hand " << expected << '\n';
    is_right = is_right && std::abs(found - expected) < 1e-9;
  }
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
