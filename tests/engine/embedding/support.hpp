#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/custom_score.hpp>
#include <primejump/samplers/explore.hpp>
#include <primejump/samplers/move.hpp>
#include <primejump/search/search.hpp>

namespace primejump::test {

inline std::vector<std::string> letters(int count) {
  std::vector<std::string> names(count);
  for (char letter = 'a'; std::string & name : names) {
    name.push_back(letter++);
  }
  return names;
}

/// Between -1.5 and 1.5, and different for every component.
inline double arbitrary_log_evidence(const Component& component) {
  std::uint64_t hash = component.variables.hash();
  for (const VariableSet& generator : component.generators) {
    hash += generator.hash();
  }
  return (3 * std::ldexp(static_cast<double>(mix_bits(hash)), -64)) - 1.5;
}

inline Problem arbitrary_problem(Space space, int count = 4) {
  return {.space = space, .score = component_score(letters(count), arbitrary_log_evidence)};
}

/// Picks a pair, and flips its edge with one chance if that adds it and another if it removes it.
inline Move lopsided_flip(double add_chance, double remove_chance, double stated_ratio_of_adding) {
  return {.name = "flip",
          .propose = [=](const Model& model, Random& random) -> std::optional<Proposal> {
            Graph graph = model.graph();
            const int first = random.below(graph.vertex_count());
            const int second =
                (first + 1 + random.below(graph.vertex_count() - 1)) % graph.vertex_count();
            const bool removes = graph.has_edge(first, second);
            if (random.uniform() >= (removes ? remove_chance : add_chance)) {
              return std::nullopt;
            }
            graph.flip_edge(first, second);
            return Proposal{Model(graph), (removes ? -1 : 1) * std::log(stated_ratio_of_adding)};
          }};
}

inline Move right_flip() { return lopsided_flip(1, 0.4, 0.4); }

/// For hierarchical models: toggles a random term, where the same toggle undoes that.
inline Move term_toggle() {
  return {.name = "toggle",
          .propose = [](const Model& model, Random& random) -> std::optional<Proposal> {
            VariableSet term;
            for (int variable = 0; variable < model.variable_count(); ++variable) {
              term = random.uniform() < 0.6 ? term.with(variable) : term;
            }
            const bool has_it = model.contains(term);
            const Model other = toggled(model, term, !has_it, Space::hierarchical);
            if (toggled(other, term, has_it, Space::hierarchical) != model) {
              return std::nullopt;
            }
            return Proposal{other};
          }};
}

template <class Error = InputError>
void expect_error(const std::function<void()>& action, const std::string& part) {
  EXPECT_THAT(action, testing::ThrowsMessage<Error>(testing::HasSubstr(part)));
}

}  // namespace primejump::test
