#include <primejump/graphs/conditional.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "graphs/oracles.hpp"

namespace primejump {
namespace {

constexpr unsigned subset_count = 32;

/// "123 34", with each character's place in the alphabet for its variable.
Structure sets(std::string_view text, std::string_view alphabet = "12345") {
  Structure result(text.empty() ? 0 : 1);
  for (const char character : text) {
    if (character == ' ') {
      result.emplace_back();
    } else {
      result.back().insert(static_cast<int>(alphabet.find(character)));
    }
  }
  return oracle::sorted(result);
}

VariableSet set_of(unsigned mask) {
  VariableSet set;
  for (unsigned variable = 0; variable < 5; ++variable) {
    if ((mask >> variable) % 2 == 1) {
      set.insert(static_cast<int>(variable));
    }
  }
  return set;
}

/// A bit for each non-empty subset of five variables that is a term.
unsigned term_bits(const Structure& generators) {
  unsigned bits = 0;
  for (unsigned mask = 1; mask < subset_count; ++mask) {
    const VariableSet term = set_of(mask);
    for (const VariableSet& generator : generators) {
      bits |= term.is_subset_of(generator) ? 1U << mask : 0;
    }
  }
  return bits;
}

TEST(Conditional, GivesKimsFirstExample) {
  const Structure model = sets("123 134 345");
  const GeneratorRoles roles = generator_roles(model, {0});
  EXPECT_EQ(roles.settled, sets("345"));
  EXPECT_EQ(roles.remaining, sets("123"));
  EXPECT_EQ(roles.disappearing, sets("134"));
  EXPECT_EQ(conditional_structure(model, {0}), sets("23 345"));
  EXPECT_EQ(stratum_structures(model, {0}, 3),
            oracle::sorted(std::vector{sets("23 345"), sets("2 345"), sets("345")}));
}

TEST(Conditional, GivesThirteenStructuresInKimsSecondExample) {
  const auto structures = stratum_structures(sets("123 134"), {0}, 13).value();
  EXPECT_EQ(std::set(structures.begin(), structures.end()).size(), 13);
  // The paper's formula has no way to write this one.
  EXPECT_EQ(std::ranges::count(structures, sets("2 3 4")), 1);
  EXPECT_FALSE(stratum_structures(sets("123 134"), {0}, 12));
}

TEST(Conditional, KeepsMaximalSetsOnly) {
  EXPECT_EQ(conditional_structure(sets("13 234"), {0, 1}), sets("34"));
  EXPECT_EQ(generator_roles(sets("12 13 23"), {0}).disappearing, sets("12 13"));
  EXPECT_EQ(combine_structures(std::vector{conditional_structure(sets("12 3"), {0}),
                                           conditional_structure(sets("12 3"), {2})}),
            sets("12 3"));
}

TEST(Conditional, CombinesKimsFourStructures) {
  const auto lecture = [](std::string_view text) { return sets(text, "ATOEDFHR"); };
  EXPECT_EQ(
      combine_structures(std::vector{lecture("ATFH TDFH"), lecture("AEO DOR AOR EDR"),
                                     lecture("THO TFH TOR FHR"), lecture("EO TEH TOR THR HOR ER")}),
      lecture("ATFH TDFH AEO DOR AOR EDR THO TOR FHR TEH THR HOR"));
  const Structure hidden = minimal_hidden_sets(lecture("OER THF AED ADF"), 2, 100);
  EXPECT_EQ(hidden, lecture("EF"));
}

// A stratum's term is the sum of the whole table's terms that add given variables to it.
TEST(Conditional, StructureHasTheTermsOfLemma1AndTheorem3) {
  for (const Model& model : oracle::models_on_five()) {
    const unsigned terms = term_bits(model.generators());
    for (unsigned given = 0; given < subset_count; ++given) {
      unsigned expected = 0;
      for (unsigned term = 1; term < subset_count; ++term) {
        expected |= ((terms >> term) % 2) << (term & ~given);
      }
      const Structure structure = conditional_structure(model.generators(), set_of(given));
      ASSERT_EQ(term_bits(structure), expected & ~1U);
      ASSERT_EQ(structure, maximal_sets(structure));
    }
  }
}

TEST(Conditional, StructureOfAGraphIsItsInducedSubgraphAsInTheorems1And4) {
  for (const Model& model : oracle::models_on_five()) {
    if (!model.is_graphical()) {
      continue;
    }
    const oracle::Sets complete = oracle::complete_sets(model.graph());
    for (unsigned mask = 1; mask < subset_count; ++mask) {
      oracle::Sets induced = complete;
      std::erase_if(induced, [&](const VariableSet& set) { return set.intersects(set_of(mask)); });
      ASSERT_EQ(conditional_structure(model.generators(), set_of(mask)), oracle::maximal(induced));
    }
  }
}

TEST(Conditional, TwoSetsRecoverAModelUnlessAGeneratorMeetsBothAsInTheorems2And5) {
  for (const Model& model : oracle::models_on_five()) {
    std::vector<Structure> structures(subset_count);
    for (unsigned mask = 1; mask < subset_count; ++mask) {
      structures[mask] = conditional_structure(model.generators(), set_of(mask));
    }
    for (unsigned first = 1; first < subset_count; ++first) {
      for (unsigned second = 1; second <= first; ++second) {
        const Structure combined =
            combine_structures(std::array{structures[first], structures[second]});
        ASSERT_EQ(combined == model.generators(),
                  is_recoverable(model.generators(), std::array{set_of(first), set_of(second)}));
        ASSERT_TRUE(std::ranges::all_of(
            combined, [&](const VariableSet& term) { return model.contains(term); }));
      }
    }
  }
}

TEST(Conditional, StrataCanHaveEveryStructureBetweenTheBounds) {
  // With variable 4 given, the candidates are all structures on the first four variables.
  std::set<Structure> candidates;
  for (const Model& model : oracle::models_on_five()) {
    candidates.insert(generator_roles(model.generators(), {4}).settled);
  }
  ASSERT_EQ(candidates.size(), 167);
  std::vector<std::pair<unsigned, Structure>> listed;
  listed.reserve(candidates.size());
  for (const Structure& candidate : candidates) {
    listed.emplace_back(term_bits(candidate), candidate);
  }
  for (const Model& model : oracle::models_on_five()) {
    Structure settled = model.generators();
    std::erase_if(settled, [](const VariableSet& generator) { return generator.contains(4); });
    const unsigned least = term_bits(settled);
    const unsigned most = term_bits(conditional_structure(model.generators(), {4}));
    std::vector<Structure> expected;
    for (const auto& [bits, candidate] : listed) {
      if ((least & ~bits) == 0 && (bits & ~most) == 0) {
        expected.push_back(candidate);
      }
    }
    ASSERT_EQ(stratum_structures(model.generators(), {4}, 1000), expected);
  }
}

TEST(Conditional, HiddenSetsAreTheMinimalOnesThatMeetEverySet) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Structure family = oracle::random_sets(5, 1 + (trial % 6), 3, random);
    Structure expected;
    for (unsigned mask = 1; mask < subset_count; ++mask) {
      const VariableSet term = set_of(mask);
      if (!is_visible(term, family) && std::ranges::all_of(term, [&](int variable) {
            return is_visible(term.without(variable), family);
          })) {
        expected.push_back(term);
      }
    }
    const Structure hidden = minimal_hidden_sets(family, 5, 100);
    ASSERT_TRUE(std::ranges::is_sorted(hidden, {}, &VariableSet::size));
    ASSERT_EQ(oracle::sorted(hidden), oracle::sorted(expected));

    const Model& model = oracle::models_on_five()[random() % oracle::models_on_five().size()];
    std::vector<Structure> structures(family.size());
    std::ranges::transform(family, structures.begin(), [&](const VariableSet& given) {
      return conditional_structure(model.generators(), given);
    });
    ASSERT_EQ(combine_structures(structures) == model.generators(),
              std::ranges::none_of(hidden, [&](const auto& term) { return model.contains(term); }));
  }
}

}  // namespace
}  // namespace primejump
