#include <primejump/graphs/variable_set.hpp>

#include <algorithm>
#include <iterator>
#include <random>
#include <set>
#include <unordered_set>
#include <vector>

#include <gtest/gtest.h>

#include "graphs/oracles.hpp"

namespace primejump {
namespace {

using Reference = std::set<int>;

VariableSet to_set(const Reference& reference) {
  VariableSet set;
  for (const int variable : reference) {
    set.insert(variable);
  }
  return set;
}

void expect_same(const VariableSet& set, const Reference& reference) {
  ASSERT_TRUE(std::ranges::equal(set, reference));
  EXPECT_EQ(set.size(), std::ssize(reference));
  EXPECT_EQ(set.empty(), reference.empty());
  // However a set was reached, it must equal the one that is built directly.
  EXPECT_EQ(set, to_set(reference));
  EXPECT_EQ(set.hash(), to_set(reference).hash());
  if (!reference.empty()) {
    EXPECT_EQ(set.front(), *reference.begin());
    EXPECT_EQ(set.back(), *reference.rbegin());
  }
}

// Every subset of some variables at the ends of words.
std::vector<Reference> boundary_sets() {
  std::vector<Reference> sets(1);
  for (const int variable : {0, 62, 63, 64, 127, 128, 999}) {
    for (Reference set : std::vector(sets)) {
      set.insert(variable);
      sets.push_back(set);
    }
  }
  return sets;
}

void expect_same_algebra(const Reference& left, const Reference& right) {
  Reference either;
  Reference both;
  Reference only_left;
  std::ranges::set_union(left, right, std::inserter(either, either.end()));
  std::ranges::set_intersection(left, right, std::inserter(both, both.end()));
  std::ranges::set_difference(left, right, std::inserter(only_left, only_left.end()));
  VariableSet first = to_set(left);
  const VariableSet second = to_set(right);
  EXPECT_EQ(first | second, to_set(either));
  EXPECT_EQ(first & second, to_set(both));
  EXPECT_EQ(first - second, to_set(only_left));
  EXPECT_EQ(first.count_shared(second), std::ssize(both));
  EXPECT_EQ(first.intersects(second), !both.empty());
  EXPECT_EQ(first.is_subset_of(second), only_left.empty());
  EXPECT_EQ(first == second, left == right);
  EXPECT_TRUE((first <=> second) == (left <=> right));
  first = second;
  EXPECT_EQ(first, second);
}

TEST(VariableSet, AlgebraAndOrderMatchStdSetAcrossWordBoundaries) {
  const auto sets = boundary_sets();
  for (const Reference& left : sets) {
    expect_same(to_set(left), left);
    for (const Reference& right : sets) {
      expect_same_algebra(left, right);
      ASSERT_FALSE(HasFailure());
    }
  }
}

TEST(VariableSet, RandomEditsMatchStdSet) {
  std::mt19937 random(1);
  for (const int bound : {5, 64, 66, 130, 1000}) {
    std::uniform_int_distribution<int> draw(0, bound - 1);
    VariableSet set;
    Reference reference;
    for (int step = 0; step < 300; ++step) {
      const Reference before = reference;
      const int added = draw(random);
      const int removed = step % 2 == 0 ? draw(random) : set.with(added).back();
      const int flipped = draw(random);
      set = set.with(added).without(removed);
      set.flip(flipped);
      reference.insert(added);
      reference.erase(removed);
      if (reference.erase(flipped) == 0) {
        reference.insert(flipped);
      }
      expect_same(set, reference);
      expect_same_algebra(before, reference);
      ASSERT_EQ(set.contains(flipped), reference.contains(flipped));
    }
  }
}

TEST(VariableSet, FirstCountsFromZero) {
  Reference reference;
  for (int count = 0; count <= 200; ++count) {
    expect_same(VariableSet::first(count), reference);
    reference.insert(count);
  }
}

TEST(VariableSet, CanBeItsOwnOperand) {
  VariableSet set{3, 70, 999};
  const VariableSet& same = set;
  set = same;
  set |= same;
  set &= same;
  expect_same(set, {3, 70, 999});
  set -= same;
  expect_same(set, {});
}

TEST(VariableSet, PairsHaveDistinctHashes) {
  std::unordered_set<std::size_t> hashes;
  for (int first = 0; first < 200; ++first) {
    for (int second = 0; second <= first; ++second) {
      ASSERT_TRUE(hashes.insert(std::hash<VariableSet>{}({first, second})).second);
    }
  }
}

}  // namespace
}  // namespace primejump
