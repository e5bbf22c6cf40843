#include <primejump/sensitivity/search_alphas.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "supervisor.hpp"

namespace primejump {
namespace {

using Estimate = Sensitivity::Estimate;
using Flip = Sensitivity::Flip;

constexpr std::size_t top_models = 5;
constexpr double standard_errors = 2;

Flip flip_of(const std::vector<Estimate>& estimates) {
  const auto crosses = [&](double errors) {
    const auto lies = [&](double side) {
      return std::ranges::any_of(estimates, [&](const Estimate& estimate) {
        return side * (estimate.probability - 0.5) > errors * estimate.probability_se;
      });
    };
    return lies(1) && lies(-1);
  };
  if (crosses(standard_errors)) {
    return Flip::yes;
  }
  return crosses(0) ? Flip::within_error : Flip::no;
}

std::vector<Sensitivity::Term> align(std::span<const Result> results,
                                     std::vector<Inclusion> Result::*list) {
  std::map<VariableSet, std::vector<Estimate>> estimates;
  for (std::size_t index = 0; index < results.size(); ++index) {
    for (const Inclusion& term : results[index].*list) {
      estimates.try_emplace(term.variables, results.size()).first->second[index] = {
          .probability = term.probability, .probability_se = term.probability_se};
    }
  }
  std::vector<Sensitivity::Term> terms;
  terms.reserve(estimates.size());
  for (auto& [variables, row] : estimates) {
    // A long list of terms is cut short, perhaps before it gets down to one half.
    for (std::size_t index = 0; index < results.size(); ++index) {
      const std::vector<Inclusion>& listed = results[index].*list;
      if (list == &Result::terms && row[index].probability == 0 && !listed.empty() &&
          listed.back().probability > 0.5 && results[index].median_model.contains(variables)) {
        row[index] = {(listed.back().probability + 0.5) / 2, (listed.back().probability - 0.5) / 2};
      }
    }
    terms.push_back({.variables = variables, .estimates = row, .flip = flip_of(row)});
  }
  return terms;
}

Sensitivity::TopModel follow(const Model& model, std::span<const Result> results) {
  Sensitivity::TopModel top{.model = model};
  for (const Result& result : results) {
    const auto found = std::ranges::find(result.models, model, &RankedModel::model);
    const bool is_listed = found != result.models.end();
    top.ranks.push_back(is_listed ? static_cast<int>(found - result.models.begin()) + 1 : 0);
    top.estimates.emplace_back();
    if (is_listed) {
      top.estimates.back() = Estimate{found->probability, found->probability_se};
    }
  }
  return top;
}

// A model that is not listed is no better than the last that is, nor than all the rest together.
// The two errors are added, since one model's gain is the other's loss.
bool clearly_beats(const Result& result, const Model& rival) {
  const RankedModel& best = result.models.front();
  const auto found = std::ranges::find(result.models, rival, &RankedModel::model);
  const bool is_listed = found != result.models.end();
  const RankedModel& bound = is_listed ? *found : result.models.back();
  const double probability =
      is_listed ? bound.probability : std::min(bound.probability, result.unlisted_probability);
  return best.probability - probability >
         standard_errors * (best.probability_se + bound.probability_se);
}

Flip best_model_flip(std::span<const Result> results) {
  Flip flip = Flip::no;
  for (const Result& one : results) {
    for (const Result& other : results) {
      const Model& first = one.models.front().model;
      const Model& second = other.models.front().model;
      if (first != second) {
        const bool is_clear = clearly_beats(one, second) && clearly_beats(other, first);
        flip = std::max(flip, is_clear ? Flip::yes : Flip::within_error);
      }
    }
  }
  return flip;
}

// Progress is that of all the searches together.
Observer observe_part(const Observer& whole, double seconds_before, std::size_t searches_after) {
  Observer part = whole;
  if (whole.on_progress) {
    part.on_progress = [&whole, seconds_before, searches_after](Progress progress) {
      progress.seconds_left +=
          static_cast<double>(searches_after) * (progress.seconds_elapsed + progress.seconds_left);
      progress.seconds_elapsed += seconds_before;
      whole.on_progress(progress);
    };
  }
  return part;
}

}  // namespace

Sensitivity compare_alphas(std::span<const double> alphas, std::span<const Result> results) {
  Sensitivity sensitivity{.edges = align(results, &Result::edges),
                          .terms = align(results, &Result::terms),
                          .best_model_flip = best_model_flip(results)};
  for (std::size_t index = 0; const Result& result : results) {
    sensitivity.searches.push_back({.alpha = alphas[index++],
                                    .converged = result.converged,
                                    .stop_reason = result.stop_reason,
                                    .verdict = result.verdict,
                                    .warnings = result.warnings});
  }
  for (std::size_t rank = 0; rank < top_models; ++rank) {
    for (const Result& result : results) {
      if (rank < result.models.size() &&
          std::ranges::count(sensitivity.models, result.models[rank].model,
                             &Sensitivity::TopModel::model) == 0) {
        sensitivity.models.push_back(follow(result.models[rank].model, results));
      }
    }
  }
  return sensitivity;
}

Result search_alphas(std::span<const double> alphas, const SearchAtAlpha& search,
                     SearchOptions options, const Observer& observer) {
  check_resources(options.threads, options.seconds);
  // The limit also sets budgets, so passing on unused time would let the clock into the results.
  options.seconds /= static_cast<double>(alphas.size());
  std::vector<Result> results;
  double seconds = 0;
  while (results.empty() || (results.size() < alphas.size() && !observer.stop.stop_requested())) {
    const std::size_t index = results.size();
    results.push_back(
        search(index, options, observe_part(observer, seconds, alphas.size() - index - 1)));
    seconds += results.back().timing.seconds;
    if (index > 0) {
      results.back().draws.clear();
    }
  }
  Sensitivity sensitivity = compare_alphas(alphas, results);
  Result main = std::move(results.front());
  for (const Sensitivity::Search& other : std::span(sensitivity.searches).subspan(1)) {
    if (!other.converged) {
      main.warnings.push_back(fmt::format("At alpha {:g}: {}", other.alpha, other.verdict));
    }
  }
  if (results.size() < alphas.size() ||
      sensitivity.searches.back().stop_reason == StopReason::interrupted) {
    main.stop_reason = StopReason::interrupted;
    main.warnings.emplace_back("The run was interrupted before it had finished every alpha.");
  }
  main.timing.seconds = seconds;
  main.sensitivity = std::move(sensitivity);
  return main;
}

}  // namespace primejump
