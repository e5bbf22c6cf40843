#pragma once

#include <string>
#include <vector>

#include <primejump/graphs/conditional.hpp>
#include <primejump/io/analysis.hpp>

namespace primejump {

struct Stratum {
  enum class Status { searched, too_small, out_of_time };

  /// The level of each variable of the conditioning set.
  CellPattern levels;
  double cases = 0;
  Status status = Status::too_small;
  /// The rest is set if it was searched. Variables with one level here take part in no interaction.
  VariableSet constant{};
  /// The most probable that was found.
  Structure structure{};
  /// Fast-grade, for the variables that are not constant.
  double log_evidence = 0;
  /// Among the structures that were weighed.
  double probability = 1;
  /// Whether all that matter were. If not, the probability is too high.
  bool is_weighed_fully = true;
  /// The interactions of the structure that have a probability of 0.95 or more.
  Structure firm{};
};

/// An interaction that some strata have and others demonstrably lack. The lists hold positions in
/// ConditioningSet::strata.
struct LocalInteraction {
  VariableSet variables;
  std::vector<int> present{};
  std::vector<int> absent{};
  /// The strata whose data cannot tell, those that were skipped included.
  std::vector<int> undecided{};
  /// The least, over `absent`, for no interaction there against the one that `present` have.
  double log_likelihood_ratio = 0;
};

struct ConditioningSet {
  enum class Origin {
    given,
    /// From a classification tree.
    tree,
    /// Added because the combined model suggests an interaction in some of its strata only.
    follow_up,
  };

  VariableSet variables;
  Origin origin = Origin::given;
  /// Those that have cases, sorted by level.
  std::vector<Stratum> strata{};
  /// The combination of their structures.
  Structure structure{};
  std::vector<LocalInteraction> local_interactions{};
};

struct ConditionalResult {
  Space space = Space::hierarchical;
  double min_cases = 0;
  std::vector<ConditioningSet> conditioning_sets;
  /// Every interaction of up to this many variables avoids a set that was searched.
  int visible_order = 0;
  /// The smallest sets that avoid none. No stratum shows an interaction that contains one.
  std::vector<VariableSet> hidden;
  /// False if `hidden` may leave some out.
  bool lists_all_hidden = true;
  /// The union of all structures. It can lie outside the space.
  Model combined;
  /// Fast-grade; minus infinity if it is too large to score.
  double combined_log_evidence = 0;
  /// After the repair, from the most probable down; never empty. Probabilities are shares of the
  /// models that were weighed.
  std::vector<RankedModel> models;
  double unlisted_probability = 0;
  bool is_weighed_fully = true;
  bool interrupted = false;
  std::vector<std::string> warnings;
};

/// Searches the strata of some conditioning sets, combines their structures, and repairs the result
/// by the evidence of the whole table. The score must come from conjugate_score. Of the options it
/// uses `conditional`, the seed, time limit, memory, threads, verification and number of models.
/// Throws SettingError.
[[nodiscard]] ConditionalResult search_conditionally(const Problem& problem,
                                                     const SearchOptions& options = {},
                                                     const Observer& observer = {});

/// The space is the hierarchical one, unless the config sets `search.space`.
[[nodiscard]] ConditionalResult search_conditionally(const Analysis& analysis,
                                                     const Observer& observer = {});

[[nodiscard]] std::string describe(const Table& table, const ConditionalResult& result);
[[nodiscard]] std::string to_json(const Table& table, const ConditionalResult& result);
/// The trees of strata, for Graphviz.
[[nodiscard]] std::string to_dot(const Table& table, const ConditionalResult& result);

}  // namespace primejump
