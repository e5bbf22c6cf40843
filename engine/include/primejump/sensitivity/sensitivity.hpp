#pragma once

#include <optional>
#include <string>
#include <vector>

#include <primejump/graphs/model.hpp>

namespace primejump {

enum class StopReason;

/// How the conclusions of a search depend on alpha. Every list of estimates is in the order of
/// `searches`, whose first gave the main result.
struct Sensitivity {
  enum class Flip {
    no,
    /// The estimates disagree, but by less than two standard errors.
    within_error,
    yes,
  };

  struct Search {
    double alpha = 0;
    bool converged = false;
    StopReason stop_reason{};
    std::string verdict{};
    std::vector<std::string> warnings{};
  };
  struct Estimate {
    double probability = 0;
    double probability_se = 0;
  };
  struct Term {
    VariableSet variables;
    /// A term that a search never saw has probability 0 in it.
    std::vector<Estimate> estimates{};
    /// Whether its probability is above one half at one alpha, and below at another.
    Flip flip = Flip::no;
  };
  struct TopModel {
    Model model;
    /// Unset where a search did not list it.
    std::vector<std::optional<Estimate>> estimates{};
    /// Its place in each search, from 1; 0 where it was not listed.
    std::vector<int> ranks{};
  };

  /// An interrupt leaves out those that had not begun.
  std::vector<Search> searches{};
  /// Every pair, and every higher term that some search saw.
  std::vector<Term> edges{};
  std::vector<Term> terms{};
  /// The five best of each search.
  std::vector<TopModel> models{};
  Flip best_model_flip = Flip::no;
};

}  // namespace primejump
