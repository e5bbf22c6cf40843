#include <primejump/table/table.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>

#include <gtest/gtest.h>

#include <primejump/error.hpp>

namespace primejump {
namespace {

using Levels = std::vector<Table::Level>;

struct Rows {
  std::vector<Variable> variables;
  std::vector<std::pair<Levels, double>> rows;

  [[nodiscard]] Table table() const {
    std::vector<Levels> columns(variables.size());
    std::vector<double> counts;
    for (const auto& [levels, count] : rows) {
      for (std::size_t variable = 0; variable < levels.size(); ++variable) {
        columns[variable].push_back(levels[variable]);
      }
      counts.push_back(count);
    }
    return {variables, columns, counts};
  }

  [[nodiscard]] std::map<Levels, double> occupied(const VariableSet& margin) const {
    std::map<Levels, double> cells;
    for (const auto& [levels, count] : rows) {
      Levels cell;
      for (const int variable : margin) {
        cell.push_back(levels[variable]);
      }
      if (count > 0) {
        cells[cell] += count;
      }
    }
    return cells;
  }
};

// Each row differs from an earlier one in one place at most, so wide margins have ties too.
Rows random_rows(int variable_count, int row_count, std::mt19937& random) {
  Rows data;
  for (int variable = 0; variable < variable_count; ++variable) {
    std::vector<std::string> levels{"a", "b", "c", "d", "e"};
    levels.resize(variable == 1 ? 1 : 2 + random() % 4);
    data.variables.push_back({std::to_string(variable), levels});
  }
  data.rows.emplace_back(Levels(variable_count), 1);
  for (int row = 1; row < row_count; ++row) {
    Levels levels = data.rows[random() % row].first;
    const auto changed = random() % variable_count;
    levels[changed] = random() % data.variables[changed].levels.size();
    data.rows.emplace_back(levels, random() % 4);
  }
  return data;
}

VariableSet random_set(int variable_count, int draws, std::mt19937& random) {
  VariableSet set;
  for (int draw = 0; draw < draws; ++draw) {
    set.insert(static_cast<int>(random() % variable_count));
  }
  return set;
}

TEST(Table, MarginsMatchBruteForce) {
  std::mt19937 random(1);
  const Rows data = random_rows(12, 2500, random);
  const Table table = data.table();
  for (int draws = 0; draws < 10; ++draws) {
    const VariableSet margin = random_set(12, draws, random);
    const std::vector<int> members(margin.begin(), VariableSet::end());
    std::vector<double> expected(static_cast<std::size_t>(table.cell_count(margin)));
    for (const auto& [cell, count] : data.occupied(margin)) {
      std::size_t index = 0;
      for (std::size_t place = members.size(); place-- > 0;) {
        index = index * data.variables[members[place]].levels.size() + cell[place];
      }
      expected.at(index) = count;
    }
    EXPECT_EQ(table.margin(margin), expected);
    EXPECT_EQ(table.total(), std::accumulate(expected.begin(), expected.end(), 0.0));
  }
}

TEST(Table, OccupiedMarginsMatchBruteForceAtAnyWidth) {
  std::mt19937 random(2);
  const Rows data = random_rows(1000, 300, random);
  const Table table = data.table();
  for (const int draws : {0, 1, 3, 10, 30, 40, 100, 3000}) {
    const VariableSet margin = random_set(1000, draws, random);
    std::vector<double> expected;
    for (const auto& cell : data.occupied(margin)) {
      expected.push_back(cell.second);
    }
    std::vector<double> actual = table.occupied_margin(margin);
    std::ranges::sort(expected);
    std::ranges::sort(actual);
    EXPECT_EQ(actual, expected) << draws;
  }
  EXPECT_THROW(static_cast<void>(table.margin(VariableSet::first(100))), std::length_error);
}

TEST(Table, HoldsOccupiedCellsInSortedOrderWhateverTheOrderOfRows) {
  std::mt19937 random(3);
  for (const int variable_count : {3, 40, 150}) {
    Rows data = random_rows(variable_count, 200, random);
    const auto expected = data.occupied(VariableSet::first(variable_count));
    std::ranges::shuffle(data.rows, random);
    const Table table = data.table();
    ASSERT_EQ(table.counts().size(), expected.size());
    std::size_t cell = 0;
    for (const auto& [levels, count] : expected) {
      EXPECT_EQ(table.counts()[cell], count);
      for (int variable = 0; variable < variable_count; ++variable) {
        ASSERT_EQ(table.column(variable)[cell], levels[variable]);
      }
      ++cell;
    }
  }
}

TEST(Table, RefusesInconsistentInput) {
  const Variable sex{"sex", {"f", "m"}};
  const Levels both{0, 1};
  EXPECT_EQ(Table({sex}, {both}, {1e12 - 1, 1}).total(), 1e12);
  for (const double count : {-1.0, 0.0, 2e12, std::nan(""), HUGE_VAL}) {
    EXPECT_THROW(Table({sex}, {both}, {count, 0}), InputError) << count;
  }
  EXPECT_THROW(Table({sex}, {Levels{}}, {}), InputError);
  EXPECT_THROW(Table({sex}, {Levels{0, 2}}, {1, 1}), InputError);
  EXPECT_THROW(Table({sex}, {both}, {1}), InputError);
  EXPECT_THROW(Table({sex}, {both, both}, {1, 1}), InputError);
  EXPECT_THROW(Table({sex, sex}, {both, both}, {1, 1}), InputError);
  EXPECT_THROW(Table({Variable{"sex", {"f", "f"}}}, {both}, {1, 1}), InputError);
  EXPECT_THROW(Table({Variable{"sex", {"f"}}}, {Levels{0}}, {1}), InputError);
}

}  // namespace
}  // namespace primejump
