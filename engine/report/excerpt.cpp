#include "report/excerpt.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "report/search_parts.hpp"
#include "sensitivity/report.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_edges = 3000;
constexpr std::size_t most_rows = 200;
// Up to this many, even improbable edges are listed.
constexpr std::size_t few_edges = 300;
constexpr double least_probability = 0.01;

/// The wanted items with the largest keys, largest first. Ties keep their order.
template <class Item, class Wanted, class Key>
std::vector<Item> leading(const std::vector<Item>& items, std::size_t most, const Wanted& is_wanted,
                          const Key& key) {
  std::vector<const Item*> order;
  for (const Item& item : items) {
    if (is_wanted(item)) {
      order.push_back(&item);
    }
  }
  std::ranges::sort(order, [&](const Item* left, const Item* right) {
    return std::pair(key(*right), left) < std::pair(key(*left), right);
  });
  std::vector<Item> kept(std::min(order.size(), most));
  std::transform(order.begin(), order.begin() + std::ssize(kept), kept.begin(),
                 [](const Item* item) { return *item; });
  return kept;
}

std::vector<Inclusion> likeliest(const std::vector<Inclusion>& terms, std::size_t most) {
  return leading(
      terms, most,
      [&](const Inclusion& term) {
        return terms.size() <= few_edges || term.probability >= least_probability;
      },
      [](const Inclusion& term) { return term.probability; });
}

/// By the mean's distance from 0, in standard deviations.
std::vector<Contrast> clearest(const std::vector<Contrast>& contrasts, int least_order) {
  return leading(
      contrasts, most_rows,
      [=](const Contrast& contrast) { return contrast.variables.size() >= least_order; },
      [](const Contrast& contrast) {
        return contrast.overall.sd > 0 ? std::abs(contrast.overall.mean) / contrast.overall.sd : 0;
      });
}

Sensitivity excerpt_of(const Sensitivity& whole) {
  Sensitivity part{
      .searches = whole.searches, .models = whole.models, .best_model_flip = whole.best_model_flip};
  std::vector<const Sensitivity::Term*> terms = most_sensitive(whole);
  terms.resize(std::min(terms.size(), most_rows));
  for (const Sensitivity::Term* term : terms) {
    (term->variables.size() == 2 ? part.edges : part.terms).push_back(*term);
  }
  std::erase_if(part.models, [](const Sensitivity::TopModel& top) {
    return std::ranges::count(top.ranks, 1) == 0;
  });
  return part;
}

}  // namespace

Result excerpt_of(const Result& result) {
  Result part;
  part.variable_names = result.variable_names;
  part.space = result.space;
  part.sampler = result.sampler;
  part.converged = result.converged;
  part.stop_reason = result.stop_reason;
  part.verdict = result.verdict;
  part.warnings = result.warnings;
  part.unverified_probability = result.unverified_probability;
  part.diagnostics = result.diagnostics;
  part.population = result.population;
  const auto models = shown_models(result.models);
  part.models.assign(models.begin(), models.end());
  part.edges = likeliest(result.edges, most_edges);
  part.terms = likeliest(result.terms, most_rows);
  if (result.sensitivity) {
    part.sensitivity = excerpt_of(*result.sensitivity);
  }
  if (result.parameters) {
    // The odds ratios stand for the parameters of order two.
    part.parameters = {.variables = result.parameters->variables,
                       .parameters = clearest(result.parameters->parameters, 3),
                       .odds_ratios = clearest(result.parameters->odds_ratios, 2)};
  }
  return part;
}

}  // namespace primejump
