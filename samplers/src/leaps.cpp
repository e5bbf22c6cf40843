#include <primejump/samplers/leaps.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>

namespace primejump {
namespace {

constexpr std::size_t most_models = 48;
constexpr double fading = 0.25;

std::vector<VariableSet> difference(std::span<const VariableSet> first,
                                    std::span<const VariableSet> second) {
  std::vector<VariableSet> either;
  std::ranges::set_symmetric_difference(first, second, std::back_inserter(either));
  return either;
}

}  // namespace

std::vector<VariableSet> choices_in(const Model& model, Space space) {
  std::vector<VariableSet> terms;
  if (space == Space::hierarchical) {
    terms = terms_of(model.generators());
  } else {
    const Graph graph = model.graph();
    for (int first = 0; first < graph.vertex_count(); ++first) {
      for (const int second : graph.neighbours(first) - VariableSet::first(first)) {
        terms.push_back({first, second});
      }
    }
  }
  std::ranges::sort(terms);
  return terms;
}

std::optional<Model> Leap::applied_to(const Model& model, const ModelSpace& space) const {
  const std::vector<VariableSet> terms = difference(choices_in(model, space.kind()), choices);
  Model result(model.variable_count(), terms);
  if (space.kind() != Space::hierarchical) {
    result = Model(result.graph());
  } else if (terms_of(result.generators()).size() != terms.size()) {
    return std::nullopt;
  }
  return space.contains(result) ? std::optional(std::move(result)) : std::nullopt;
}

void Leaps::learn(std::span<const Trace> traces, Space space) {
  std::ranges::for_each(shares_, [](auto& entry) { entry.second *= fading; });
  for (const Trace& trace : traces) {
    std::vector<double> visits(trace.models().size());
    std::ranges::for_each(trace.draws(), [&](int draw) { ++visits[draw]; });
    for (std::size_t index = 0; index < visits.size(); ++index) {
      shares_[trace.models()[index].model] +=
          visits[index] / static_cast<double>(trace.draws().size() * traces.size());
    }
  }
  std::vector<std::pair<double, Model>> ranked;
  ranked.reserve(shares_.size());
  for (const auto& [model, share] : shares_) {
    ranked.emplace_back(share, model);
  }
  std::ranges::sort(ranked, std::greater());
  for (std::size_t rank = most_models; rank < ranked.size(); ++rank) {
    shares_.erase(ranked[rank].second);
  }
  list(space);
}

void Leaps::add(const Model& first, const Model& second, Space space) {
  kept_[difference(choices_in(first, space), choices_in(second, space))] = 1;
  list(space);
}

void Leaps::list(Space space) {
  // The square root leaves a chance to a mode that the warm-up seldom reached.
  Weights likely;
  Weights even;
  std::vector<std::pair<std::vector<VariableSet>, double>> models;
  for (const auto& [model, share] : shares_) {
    std::vector<VariableSet> own = choices_in(model, space);
    for (const auto& [other, other_share] : models) {
      if (const std::vector<VariableSet> choices = difference(own, other); choices.size() > 1) {
        likely[choices] += share * other_share;
        even[choices] += std::sqrt(share * other_share);
      }
    }
    models.emplace_back(std::move(own), share);
  }
  leaps_.clear();
  cumulative_.clear();
  double sum = 0;
  for (const Weights* weights : {&likely, &even, &kept_}) {
    double total = 0;
    std::ranges::for_each(*weights, [&](const auto& entry) { total += entry.second; });
    for (const auto& [choices, weight] : *weights) {
      Leap& leap = leaps_.emplace_back(Leap{.choices = choices});
      std::ranges::for_each(choices, [&](const VariableSet& term) { leap.key ^= term.hash(); });
      cumulative_.push_back(sum += weight / total);
    }
  }
}

const Leap& Leaps::draw(Random& random) const {
  const auto chosen = std::ranges::lower_bound(cumulative_, random.uniform() * cumulative_.back());
  return leaps_[chosen - cumulative_.begin()];
}

}  // namespace primejump
