#include <primejump/io/analysis.hpp>

#include <utility>
#include <vector>

#include <fmt/core.h>

#include <primejump/evidence/pseudo_score.hpp>
#include <primejump/graphs/notation.hpp>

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
}

Problem Analysis::problem() const {
  Problem problem = config_.problem;
  ConjugateOptions conjugate = config_.conjugate;
  conjugate.cache_bytes = MemoryShares(config_.search.memory).margins;
  problem.score = config_.score == ScoreKind::pseudo ? pseudo_score(table_)
                                                     : conjugate_score(table_, conjugate);
  return problem;
}

void Analysis::check() const {
  config_.locating_errors([this] { primejump::check(problem(), config_.search); });
}

Result Analysis::search(const Observer& observer) const {
  return config_.locating_errors([&] { return sample(problem(), config_.search, observer); });
}

Comparison Analysis::score(std::span<const std::string> models, std::stop_token stop) const {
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
