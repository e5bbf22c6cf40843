#include <algorithm>
#include <random>
#include <set>

#include <primejump/io/analysis.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/io/report.hpp>
#include <primejump/table/gaps.hpp>

#include "engine/table/support.hpp"

namespace primejump::test {
namespace {

using Columns = std::vector<std::vector<Table::Level>>;
using Values = std::vector<double>;

constexpr Table::Level gap = Holes::missing;

ReadOptions no_crew_children() {
  return {.structural_zeros = {{{"Class", "Crew"}, {"Age", "Child"}}}};
}
ReadOptions three_lists() {
  return {.unobserved = NamedCell{{"ListA", "0"}, {"ListB", "0"}, {"ListC", "0.0"}}};
}
std::vector<Variable> two_binary() { return {{"a", {"0", "1"}}, {"b", {"0", "1"}}}; }

void expect_refusal(const ReadOptions& options, const Words& parts) {
  try {
    ADD_FAILURE() << read_text(titanic(), options).total() << ", not " << parts.front();
  } catch (const SettingError& error) {
    expect_parts(error.what(), parts);
  }
}

TEST(Gaps, AreKeptInTheSavedTables) {
  const auto expect_gaps = [](const char* name, double incomplete, const ReadOptions& options) {
    const Table table = read_table(saved_file(name), options);
    EXPECT_EQ(table.total(), 2201);
    EXPECT_EQ(table.cell_count(VariableSet::first(4)), 32);
    EXPECT_EQ(table.reading().rows_dropped, 0);
    EXPECT_EQ(count_gaps(table).cases, 2201 + incomplete);
    EXPECT_EQ(count_gaps(table).missing_values, incomplete);
  };
  expect_gaps("08_spss_style_codes.csv", 30, {.missing_codes = {"-99", "9"}});
  expect_gaps("09_pandas_float_codes.csv", 5, {});
  expect_gaps("11_level_NA_None.csv", 7, {});
}

TEST(Gaps, AreMergedAndSortedWhateverTheOrderOfRows) {
  Words rows{"x,NA\n", "NA,v\n", "x,\n", "z,NA\n", ",u\n", "NA,NA\n"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    std::ranges::shuffle(rows, random);
    std::string text = "a,b\n";
    for (const std::string& row : rows) {
      text += row;
    }
    const Table table = read_text(text);
    EXPECT_EQ(table.holes().gappy_columns, (Columns{{0, 1, gap, gap}, {gap, gap, 0, 1}}));
    EXPECT_EQ(table.holes().gappy_counts, (Values{2, 1, 1, 1}));
    EXPECT_EQ(table.reading().rows_dropped, 1);
    EXPECT_EQ(table.total(), 0);
    EXPECT_EQ(table.margin({0, 1}), Values(4));
    EXPECT_EQ(table.occupied_margin({0, 1}), Values{});
  }
}

TEST(Gaps, InColumnsThatAreSetAsideDoNotCount) {
  const std::string text = "a,b,c,d\n" + repeated("x,u,NA,k\ny,v,,NA\nx,v,,k\n", 2);
  for (const ReadOptions& options : {ReadOptions{}, {.levels = {{"c", {"0", "1"}}}}}) {
    const Table table = read_text(text, options);
    EXPECT_EQ(table.total(), 6);
    expect_notes(table, {"columns 'c' and 'd'"});
  }
}

TEST(Gaps, ThatAreNotMissingValuesStop) {
  expect_stop("a,b\nx,yes\ny,\nx,\ny,yes\n", {"line 3", "'b'", "ticks"});
  const std::string pivot = "a,b,count\nx,u,11\n,v,12\ny,u,13\n,v,15\n";
  expect_stop(pivot, {"line 3", "pivot", "data.levels"});
  EXPECT_EQ(count_gaps(read_text(pivot, {.levels = {{"a", {"x", "y"}}}})).incomplete_cases, 27);
  const std::string rollup = "a,b,count\nx,u,11\nx,v,12\nx,,23\ny,u,13\ny,v,15\ny,,28\n,,51\n";
  expect_stop(rollup, {"line 4", "twice"});
  EXPECT_EQ(read_text(rollup, {.missing = Missing::drop}).total(), 51);
  expect_file_stops(saved_file("17_with_totals.csv"), {"total"}, {.missing_codes = {"Sum"}});
  expect_stop("a,b,weight\nx,u,0.5\ny,v,0.2\nx,,0.3\n", {"line 4", "'b'"},
              {.allows_fractions = true});
}

TEST(DeclaredCells, MayHaveNoCount) {
  const std::string zeros = saved_text("14_structural_zeros.csv");
  expect_stop(zeros, {"line 5", "data.structural_zeros", "data.unobserved"});
  for (const char* count : {",NA", ",", ",0", ",\"NA\""}) {
    const Table table = read_text(replaced(zeros, ",NA", count), no_crew_children());
    EXPECT_EQ(table.total(), 2201);
    EXPECT_EQ(table.holes().impossible, (std::vector<CellPattern>{{{0, 3}, {2, 1}}}));
  }
  expect_stop(zeros + "1st,Male,Child,No,NA\n", {"no count at line 34"}, no_crew_children());
  const Table lists = read_table(saved_file("15a_capture_NA.csv"), three_lists());
  EXPECT_EQ(lists.total(), 760);
  EXPECT_EQ(lists.holes().unobserved, (CellPattern{{0, 0}, {1, 0}, {2, 0}}));
  const Table lone = read_text("a,b,count\n0,0,NA\n1,0,5\n1,1,7\n",
                               {.unobserved = NamedCell{{"a", "0"}, {"b", "0"}}});
  EXPECT_EQ(lone.margin({0}), (Values{0, 12}));
}

TEST(DeclaredCells, HoldNoObservation) {
  for (const char* row : {"Crew,Male,Child,No,1\n", "Crew,NA,Child,NA,2\n"}) {
    expect_stop(titanic() + row, {"line 34", "impossible", "{Class: Crew, Age: Child}"},
                no_crew_children());
  }
  EXPECT_TRUE(read_text(titanic() + "Crew,Male,NA,No,1\n", no_crew_children()).holes().has_gaps());
  const std::string lists = saved_text("15a_capture_NA.csv");
  expect_stop(replaced(lists, "NA", "3"), {"line 2", "data.unobserved"}, three_lists());
  EXPECT_EQ(count_gaps(read_text(lists + "NA,NA,NA,3\n", three_lists())).cases, 763);
  ReadOptions both = three_lists();
  both.structural_zeros = {{{"ListA", "0"}, {"ListB", "0"}, {"ListC", "1"}}};
  expect_stop(replaced(lists, "0,0,1,60", "0,0,NA,60"), {"line 6", "however its gaps"}, both);
}

TEST(DeclaredCells, FaultsAreNamed) {
  expect_refusal({.structural_zeros = {{{"Clas", "Crew"}}}},
                 {"data.structural_zeros", "'Clas'", "'Class'"});
  expect_refusal({.unobserved = NamedCell{{"Age", "Kid"}}}, {"data.unobserved", "'Kid'", "Child"});
  expect_refusal({.structural_zeros = {NamedCell{}}}, {"every cell"});
  expect_refusal({.structural_zeros = {{{"Age", "Child"}}, {{"Age", "Adult"}}}}, {"every cell"});
  ReadOptions options = no_crew_children();
  options.variables = Words{"Class", "Sex"};
  expect_refusal(options, {"'Age'", "data.variables"});
  options = no_crew_children();
  options.unobserved = options.structural_zeros.front();
  expect_refusal(options, {"data.unobserved", "impossible"});
  options.structural_zeros.push_back({{"Class", "Crew"}, {"Age", "Adult"}});
  expect_refusal(options, {"'Crew'", "no possible cell"});
}

TEST(HolesInMemory, AreNormalised) {
  const Table table(two_binary(), {{0, gap, gap}, {0, 1, gap}}, {1, 2, 9}, {},
                    {.impossible = {{{0, 1}, {1, 1}}, {{0, 1}, {1, 1}}},
                     .gappy_columns = {{gap, 0, 1, 0}, {1, 0, gap, gap}},
                     .gappy_counts = {3, 4, 5, 0}});
  EXPECT_EQ(table.total(), 5);
  EXPECT_EQ(table.holes().impossible.size(), 1);
  EXPECT_EQ(table.holes().gappy_columns, (Columns{{1, gap}, {gap, 1}}));
  EXPECT_EQ(table.holes().gappy_counts, (Values{5, 5}));
  for (const Holes& holes :
       std::vector<Holes>{{.impossible = {{{2, 0}}}},
                          {.unobserved = CellPattern{{0, 2}}},
                          {.unobserved = CellPattern{{0, 0}, {1, 0}}},
                          {.gappy_counts = {1}},
                          {.gappy_columns = {{gap}, {2}}, .gappy_counts = {1}},
                          {.gappy_columns = {{gap}, {1}}, .gappy_counts = {-1}},
                          {.gappy_columns = {{gap}, {1}}, .gappy_counts = {1e12}}}) {
    EXPECT_THROW(Table(two_binary(), {{0}, {0}}, {1}, {}, holes), InputError);
  }
  EXPECT_THROW(Table(two_binary(), {{gap}, {gap}}, {1}), InputError);
}

// Whether, on a 2 x 3 x 2 x 3 table, every level and the row have a possible cell.
bool is_valid_by_enumeration(const std::vector<CellPattern>& zeros, const CellPattern& row) {
  std::set<std::pair<int, int>> possible;
  bool can_complete = false;
  for (int index = 0; index < 36; ++index) {
    const CellPattern cell{{0, index % 2}, {1, index / 2 % 3}, {2, index / 6 % 2}, {3, index / 12}};
    const auto matches = [&](const CellPattern& each) { return std::ranges::includes(cell, each); };
    if (std::ranges::none_of(zeros, matches)) {
      possible.insert(cell.begin(), cell.end());
      can_complete = can_complete || matches(row);
    }
  }
  return can_complete && possible.size() == 10;
}

TEST(HolesInMemory, AreRefusedExactlyWhereEnumerationSays) {
  const std::vector<Variable> variables{
      {"a", {"0", "1"}}, {"b", {"0", "1", "2"}}, {"c", {"0", "1"}}, {"d", {"0", "1", "2"}}};
  std::mt19937 random(2);
  const auto random_pattern = [&](std::size_t size) {
    CellPattern pattern;
    while (pattern.size() < size) {
      const auto variable = static_cast<int>(random() % 4);
      pattern[variable] = static_cast<int>(random() % (2 + (variable % 2)));
    }
    return pattern;
  };
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<CellPattern> zeros(random() % 14);
    std::ranges::generate(zeros, [&] { return random_pattern(2 + (random() % 2)); });
    const CellPattern row = random_pattern(1 + (random() % 4));
    Columns columns(4, {gap});
    for (const auto& [variable, level] : row) {
      columns[variable][0] = static_cast<Table::Level>(level);
    }
    try {
      const Table table(variables, columns, {1}, {}, {.impossible = zeros});
      EXPECT_TRUE(is_valid_by_enumeration(zeros, row)) << trial;
      ++accepted;
    } catch (const InputError&) {
      EXPECT_FALSE(is_valid_by_enumeration(zeros, row)) << trial;
    }
  }
  EXPECT_GT(accepted, 200);
  EXPECT_LT(accepted, 800);
}

TEST(HolesInOutputs, AreDescribed) {
  const ScratchFile file(saved_text("15a_capture_NA.csv") + "1,NA,NA,3\n");
  const Words settings{"data.unobserved={ListA: 0, ListB: 0}", "data.unobserved.ListC=0",
                       "data.levels.ListC=[0, 1, 2]",
                       "data.structural_zeros=[{ListA: 1, ListC: 2}]"};
  const Analysis analysis(load_config(file.path, settings));
  const Table& table = analysis.table();
  const Words parts{"763 cases", "6 missing values in 3 incomplete cases",
                    "Impossible cells: {ListA: 1, ListC: 2}",
                    "Unobserved cells: {ListA: 0, ListB: 0, ListC: 0}"};
  expect_parts(describe(table), parts);
  expect_parts(describe_briefly(table), parts);
  expect_parts(to_json(table),
               {R"("n":763,"incomplete_cases":3,"missing_values":6)",
                R"("structural_zeros":[{"ListA":"1","ListC":"2"}])",
                R"("unobserved":{"ListA":"0","ListB":"0","ListC":"0"})",
                R"("counts":[260,503],"missing":0)", R"("counts":[360,400],"missing":3)"});
}

TEST(HolesInOutputs, ChangeTheFingerprint) {
  const CellPattern corner{{0, 1}, {1, 1}};
  const std::vector<Holes> kinds{{},
                                 {.impossible = {corner}},
                                 {.impossible = {{{0, 1}, {1, 0}}}},
                                 {.unobserved = corner},
                                 {.gappy_columns = {{gap}, {1}}, .gappy_counts = {1}},
                                 {.gappy_columns = {{gap}, {1}}, .gappy_counts = {2}},
                                 {.gappy_columns = {{1}, {gap}}, .gappy_counts = {1}}};
  std::set<std::string> fingerprints;
  for (const Holes& holes : kinds) {
    fingerprints.insert(analysis_fingerprint({}, Table(two_binary(), {{0}, {0}}, {1}, {}, holes)));
  }
  EXPECT_EQ(fingerprints.size(), kinds.size());
}

}  // namespace
}  // namespace primejump::test
