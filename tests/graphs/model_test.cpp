#include <primejump/graphs/model.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <primejump/error.hpp>
#include <primejump/graphs/canonical.hpp>
#include <primejump/graphs/decomposition.hpp>

#include "graphs/oracles.hpp"

namespace primejump {
namespace {

using oracle::renamed;
using oracle::Sets;
using oracle::sorted;

Model random_model(int variable_count, std::mt19937& random) {
  std::uniform_int_distribution<int> set_count(3, 2 * variable_count);
  std::uniform_int_distribution<int> max_size(2, 5);
  const int count = set_count(random);
  return Model(variable_count,
               oracle::random_sets(variable_count, count, max_size(random), random));
}

// Every subset of the first variables that lacks just one of them.
Sets hollow_simplex(int variable_count) {
  Sets faces;
  for (int variable = 0; variable < variable_count; ++variable) {
    faces.push_back(VariableSet::first(variable_count).without(variable));
  }
  return faces;
}

TEST(Model, KeepsMaximalTermsAndAddsMainEffects) {
  const Model model(5, {{1, 2}, {}, {0, 1, 2}, {2, 3}, {2, 3}});
  EXPECT_EQ(model.generators(), (Sets{{0, 1, 2}, {2, 3}, {4}}));
  EXPECT_EQ(model.order(), 3);
  EXPECT_EQ(model.edge_count(), 4);
  EXPECT_TRUE(model.contains({0, 2}));
  EXPECT_FALSE(model.contains({1, 3}));
  EXPECT_EQ(model, Model(model.graph()));
  EXPECT_EQ(Model(0), Model());
  EXPECT_THROW(Model(2, {{0, 2}}), std::out_of_range);
}

TEST(Model, ClassifiesEveryModelOnFiveVariables) {
  std::set<std::size_t> hashes;
  int graphical = 0;
  int decomposable = 0;
  for (const Model& model : oracle::models_on_five()) {
    ASSERT_EQ(terms_of(model.generators()), oracle::terms(model));
    ASSERT_EQ(holes_of(model.generators()), oracle::holes(model));
    ASSERT_EQ(model.is_graphical(), model == Model(model.graph()));
    hashes.insert(std::hash<Model>{}(model));
    graphical += model.is_graphical() ? 1 : 0;
    decomposable += model.is_decomposable() ? 1 : 0;
  }
  EXPECT_EQ(hashes.size(), 6894U);
  EXPECT_EQ(graphical, 1024);
  EXPECT_EQ(decomposable, 822);
}

TEST(Model, FindsTermsAndHolesAmongHighVariables) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const Model model = random_model(9, random);
    const auto numbering = sorted(oracle::random_numbering(9, 300, random));
    const Sets generators = renamed(model.generators(), numbering);
    ASSERT_EQ(terms_of(generators), renamed(oracle::terms(model), numbering));
    ASSERT_EQ(holes_of(generators), renamed(oracle::holes(model), numbering));
  }
}

TEST(Model, FindsMaximalSetsInShortAndLongLists) {
  std::mt19937 random(5);
  for (const int count : {0, 1, 10, 100, 128, 129, 1000}) {
    Sets sets = oracle::random_sets(20, count, 6, random);
    sets.emplace_back();
    const auto numbering = sorted(oracle::random_numbering(20, 200, random));
    EXPECT_EQ(maximal_sets(renamed(sets, numbering)), renamed(oracle::maximal(sets), numbering));
  }
}

TEST(Model, CopesWithGeneratorsOfFortyVariables) {
  const Model model(42, {VariableSet::first(40), {0, 40}, {1, 40}, {2, 41}});
  EXPECT_EQ(holes_of(model.generators()), (Sets{{0, 1, 40}}));
  EXPECT_FALSE(model.is_graphical());
  EXPECT_TRUE(Model(41, {VariableSet::first(40), {0, 1, 40}}).is_decomposable());
  EXPECT_EQ(holes_of(hollow_simplex(41)), Sets{VariableSet::first(41)});
  EXPECT_THROW(static_cast<void>(terms_of(model.generators())), InputError);
}

void expect_decomposition(const Model& model, Decomposition expected) {
  const Decomposition found = decompose(model);
  EXPECT_TRUE(sorted(found.components) == sorted(std::move(expected.components)))
      << testing::PrintToString(model.generators());
  EXPECT_EQ(sorted(found.separators), sorted(std::move(expected.separators)))
      << testing::PrintToString(model.generators());
}

TEST(Decomposition, MatchesTheDefinitionOnEveryGraphOnSixVertices) {
  ASSERT_EQ(oracle::graphs_on_six().size(), 32'768U);
  for (const Graph& graph : oracle::graphs_on_six()) {
    const Model model(graph);
    expect_decomposition(model, oracle::decomposition(model));
    ASSERT_FALSE(HasFailure());
  }
}

TEST(Decomposition, MatchesTheDefinitionOnEveryModelOnFiveVariables) {
  ASSERT_EQ(oracle::models_on_five().size(), 6894U);
  for (const Model& model : oracle::models_on_five()) {
    expect_decomposition(model, oracle::decomposition(model));
    ASSERT_FALSE(HasFailure());
  }
}

TEST(Decomposition, MatchesTheDefinitionOnRandomModelsSpreadOverManyVariables) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 600; ++trial) {
    const Model model = random_model(11, random);
    const int width = trial % 4 == 0 ? 150 : 11;
    const auto numbering = oracle::random_numbering(width, width, random);
    Decomposition expected = oracle::decomposition(model);
    for (int unused = 11; unused < width; ++unused) {
      expected.components.push_back({{unused}});
    }
    for (Component& component : expected.components) {
      component = {renamed({component.variables}, numbering).front(),
                   sorted(renamed(component.generators, numbering))};
    }
    expected.separators = renamed(expected.separators, numbering);
    expect_decomposition(Model(width, renamed(model.generators(), numbering)), expected);
    ASSERT_FALSE(HasFailure());
  }
}

TEST(Decomposition, SplitsOnlyInsideAGenerator) {
  Sets terms{{0, 1}, {0, 2}, {1, 2}, {0, 3}, {1, 3}, {2, 3}, {0, 4}, {1, 4}, {2, 4}};
  expect_decomposition(Model(5, terms), {{{VariableSet::first(5), sorted(terms)}}, {}});
  terms.push_back({0, 1, 2});
  expect_decomposition(Model(5, terms), {{{{0, 1, 2, 3}, {{0, 1, 2}, {0, 3}, {1, 3}, {2, 3}}},
                                          {{0, 1, 2, 4}, {{0, 1, 2}, {0, 4}, {1, 4}, {2, 4}}}},
                                         {{0, 1, 2}}});
}

TEST(Decomposition, CutsALadderOfAThousandVariablesAtItsRungs) {
  Sets edges;
  Decomposition expected;
  for (int left = 0; left < 998; left += 2) {
    const Sets square{
        {left, left + 1}, {left, left + 2}, {left + 1, left + 3}, {left + 2, left + 3}};
    edges.insert(edges.end(), square.begin(), square.end());
    expected.components.push_back({square.front() | square.back(), square});
    expected.separators.push_back(square.back());
  }
  expected.separators.pop_back();
  expect_decomposition(Model(1000, edges), expected);
}

TEST(Decomposition, OfNoVariablesIsEmpty) { expect_decomposition(Model(), {}); }

std::vector<int> moved_colours(const std::vector<int>& colours, const std::vector<int>& numbering) {
  std::vector<int> moved(std::ranges::max(numbering) + 1, -1);
  for (std::size_t variable = 0; variable < colours.size(); ++variable) {
    moved[numbering[variable]] = colours[variable];
  }
  return moved;
}

// Every colour-preserving renaming of the generators.
std::set<Sets> isomorphic_classes(const Sets& generators, const std::vector<int>& colours) {
  std::vector<int> numbering(colours.size());
  std::iota(numbering.begin(), numbering.end(), 0);
  std::set<Sets> classes;
  do {
    if (moved_colours(colours, numbering) == colours) {
      classes.insert(sorted(renamed(generators, numbering)));
    }
  } while (std::ranges::next_permutation(numbering).found);
  return classes;
}

TEST(CanonicalForm, GroupsTheModelsOnFiveVariablesAsPermutationsDo) {
  for (const std::vector<int>& colours : {std::vector{2, 2, 2, 2, 2}, {2, 2, 3, 3, 3}}) {
    std::map<CanonicalForm, std::set<Sets>> groups;
    for (const Model& model : oracle::models_on_five()) {
      groups[canonical_form(model.generators(), colours)].insert(model.generators());
    }
    for (const auto& [form, members] : groups) {
      ASSERT_EQ(form.colours, colours);
      ASSERT_EQ(members, isomorphic_classes(form.generators, colours));
    }
  }
}

TEST(CanonicalForm, IgnoresNumberingAndUnusedVariables) {
  std::mt19937 random(7);
  for (const int count : {3, 8, 30, 100}) {
    for (int trial = 0; trial < 20; ++trial) {
      const Sets generators = random_model(count, random).generators();
      std::vector<int> colours(count);
      std::ranges::generate(colours, [&] { return 2 + static_cast<int>(random() % 3); });
      const auto numbering = oracle::random_numbering(count, 300, random);
      const CanonicalForm form = canonical_form(generators, colours);
      ASSERT_TRUE(form == canonical_form(sorted(renamed(generators, numbering)),
                                         moved_colours(colours, numbering)));
      ASSERT_EQ(form.colours, sorted(colours));
    }
  }
  EXPECT_TRUE(canonical_form({}, {}) == CanonicalForm{});
}

TEST(CanonicalForm, IsTheSameFromEightThreads) {
  const auto all_forms = [] {
    std::mt19937 random(8);
    std::vector<CanonicalForm> forms(300);
    std::ranges::generate(forms, [&] {
      return canonical_form(random_model(12, random).generators(), std::vector(12, 2));
    });
    return forms;
  };
  const auto expected = all_forms();
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_TRUE(all_forms() == expected); });
  }
}

}  // namespace
}  // namespace primejump
