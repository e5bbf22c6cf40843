#include <primejump/io/analysis.hpp>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/average.hpp>
#include <primejump/sensitivity/search_alphas.hpp>

#include "search/memory_shares.hpp"

namespace primejump {
namespace {

Table read_data(const Config& config) {
  std::error_code error;
  if (config.origins.contains("data.file") && !std::filesystem::exists(config.data_file, error) &&
      !error) {
    throw SettingError("data.file",
                       fmt::format("there is no file '{}'. A path in a config starts at the "
                                   "config's folder, and one in --set at the working directory.",
                                   config.data_file.string()));
  }
  return read_table(config.data_file, config.data);
}

}  // namespace

struct Analysis::Scores {
  std::mutex mutex;
  std::shared_ptr<const Score> main;
};

Analysis::Analysis(Config config)
    : config_(std::move(config)),
      table_(config_.locating_errors([this] { return read_data(config_); })) {
  settle_prior();
}

Analysis::Analysis(Config config, Table table)
    : config_(std::move(config)), table_(std::move(table)) {
  settle_prior();
}

// So that the resolved config names the prior that was used.
void Analysis::settle_prior() {
  config_.problem.prior =
      config_.problem.prior.value_or(ModelPrior::usual(table_.variable_count()));
  config_.locating_errors([this] {
    prior_ = resolve_prior(config_.prior, config_.conjugate.alpha, table_, config_.data);
    const bool is_expert = !prior_.used.sources.empty();
    if (config_.score == ScoreKind::pseudo && (is_expert || !config_.other_alphas.empty())) {
      throw SettingError(
          fmt::format("prior.{}", is_expert ? prior_.used.sources.front().setting : "alpha"),
          "the pseudo-likelihood has a fixed prior, and would ignore this. Remove it, or set "
          "search.score: conjugate.");
    }
    if (!config_.parameters.baseline.empty() &&
        std::ranges::any_of(prior_.used.sources,
                            [](const auto& source) { return source.setting != "table"; })) {
      throw SettingError("parameters.baseline",
                         "the prior's parameters are against the first levels, so one label would "
                         "mean two things. Put the baselines first in data.levels instead.");
    }
    if (is_expert) {
      config_.conjugate.prior_table = prior_.table;
      config_.conjugate.alpha = prior_.used.alpha;
    }
  });
  scores_ = std::make_shared<Scores>();
}

std::vector<double> Analysis::alphas() const {
  std::vector<double> all = config_.other_alphas;
  all.insert(all.begin(), config_.conjugate.alpha);
  return all;
}

Problem Analysis::problem() const { return problem_at(0); }

// Only the first alpha's score is kept: each of the others serves one search.
Problem Analysis::problem_at(std::size_t alpha_index) const {
  Problem problem = config_.problem;
  ConjugateOptions conjugate = config_.conjugate;
  conjugate.alpha = alphas()[alpha_index];
  conjugate.cache_bytes = MemoryShares(config_.search.memory).margins;
  const std::scoped_lock lock(scores_->mutex);
  std::shared_ptr<const Score>& score = alpha_index == 0 ? scores_->main : problem.score;
  if (alpha_index > 0 || !score) {
    score = config_.score == ScoreKind::pseudo ? pseudo_score(table_)
                                               : conjugate_score(table_, conjugate);
  }
  problem.score = score;
  return problem;
}

void Analysis::check() const {
  config_.locating_errors([this] {
    primejump::check(problem(), config_.search);
    primejump::check(config_.parameters, table_);
    for (std::size_t index = 1; index <= config_.other_alphas.size(); ++index) {
      static_cast<void>(problem_at(index));
    }
  });
}

Result Analysis::search(const Observer& observer) const {
  const auto search_at = [this](std::size_t alpha_index, const SearchOptions& options,
                                const Observer& watcher) {
    return sample(problem_at(alpha_index), options, watcher);
  };
  Result result = config_.locating_errors([&] {
    primejump::check(config_.parameters, table_);
    return config_.other_alphas.empty()
               ? search_at(0, config_.search, observer)
               : search_alphas(alphas(), search_at, config_.search, observer);
  });
  if (config_.score == ScoreKind::conjugate) {
    result.prior = prior_.used;
    average_parameters(result, *problem().score, config_.search, config_.parameters, observer.stop);
  }
  return result;
}

Comparison Analysis::score(std::span<const std::string> models, std::stop_token stop) const {
  if (const Holes& holes = table_.holes(); holes.hides_cases()) {
    throw InputError(fmt::format(
        "with {}, a model's evidence has no closed form, and the search never computes it. The "
        "probabilities that 'primejump run' gives compare the models{}.",
        holes.unobserved ? "unobserved cells" : "missing values",
        holes.unobserved ? "" : "; or set data.missing: drop to score the complete cases"));
  }
  const std::vector<std::string> names = table_.variable_names();
  std::vector<Model> parsed;
  for (const std::string& model : models) {
    parsed.push_back(parse_model(model, names));
  }
  const CompareOptions options{.verify = config_.search.verify,
                               .seed = config_.search.seed,
                               .seconds = config_.search.seconds,
                               .threads = config_.search.threads,
                               .stop = std::move(stop)};
  return config_.locating_errors([&] { return compare(*problem().score, parsed, options); });
}

}  // namespace primejump
