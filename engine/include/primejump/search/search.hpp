#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <primejump/conditional/conditional_options.hpp>
#include <primejump/population/population_options.hpp>
#include <primejump/samplers/model_prior.hpp>
#include <primejump/samplers/move.hpp>
#include <primejump/samplers/score.hpp>
#include <primejump/samplers/space.hpp>
#include <primejump/search/result.hpp>

namespace primejump {

/// Terms, each as the names of its variables.
using NamedTerms = std::vector<std::vector<std::string>>;

/// A posterior over models.
struct Problem {
  Space space = Space::graphical;
  std::shared_ptr<const Score> score{};
  /// Unset: ModelPrior::usual.
  std::optional<ModelPrior> prior{};
  NamedTerms require{};
  NamedTerms forbid{};
  /// The size of the largest generator.
  std::optional<int> max_order{};
  PopulationOptions population{};
};

/// How to compute it. The result does not depend on the number of threads.
struct SearchOptions {
  Sampler sampler = Sampler::automatic;
  /// "dispersed", "conditional", "auto" for one of those, "empty", or a model in either notation.
  std::string start = "auto";
  /// How a conditional start divides the table.
  ConditionalOptions conditional{};
  /// Made beside the built-in moves, at every temperature. With any, `automatic` is `collapsed`.
  std::vector<Move> moves{};
  int chains = 4;
  std::uint64_t seed = 1;
  /// Stop when the chains agree and every inclusion probability has this standard error,
  double tolerance = 0.003;
  /// or else after this long, verification included.
  double seconds = 300;
  /// Exactly this many proposals per chain, warm-up included, in place of the two rules above.
  std::optional<std::int64_t> steps{};
  /// The megabytes that caches and draws may take.
  int memory = 1024;
  bool verify = true;
  /// How many models the result lists.
  int listed_models = 100;
  /// 0 uses every core.
  int threads = 0;
};

struct Progress {
  enum class Stage { enumerating, warming_up, sampling, verifying };

  Stage stage = Stage::warming_up;
  double seconds_elapsed = 0;
  /// An estimate for the whole run.
  double seconds_left = 0;
  /// Proposals so far, over all chains.
  std::int64_t steps = 0;
  /// The largest standard error of an inclusion probability, once there is one.
  std::optional<double> largest_se{};
};

struct Observer {
  /// Called a few times a second, always on the thread that called sample().
  std::function<void(const Progress&)> on_progress{};
  /// A request makes sample() return promptly with what it has.
  std::stop_token stop{};
};

/// Throws SettingError for a setting that is out of range or contradicts another, and otherwise
/// does nothing. sample() makes the same checks.
void check(const Problem& problem, const SearchOptions& options = {});

[[nodiscard]] Result sample(const Problem& problem, const SearchOptions& options = {},
                            const Observer& observer = {});

}  // namespace primejump
