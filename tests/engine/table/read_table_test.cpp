#include <primejump/table/read_table.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <string_view>

#include <gtest/gtest.h>

#include <primejump/primejump.hpp>

#include "engine/table/support.hpp"

namespace primejump::test {
namespace {

using namespace std::string_literals;

// Of [Class,Sex,Survived][Class,Age,Survived], at alpha 1.
double log_evidence(const Table& table) {
  const std::vector models{
      parse_model("[Class,Sex,Survived][Class,Age,Survived]", table.variable_names())};
  return compare(*conjugate_score(table), models, {.threads = 1}).models[0].evidence.log_evidence;
}

double best_decomposable_log_evidence(const Table& table) {
  const Result result = sample({.space = Space::decomposable, .score = conjugate_score(table)},
                               {.sampler = Sampler::enumerate, .threads = 1});
  return result.models.front().evidence.log_evidence;
}

void expect_titanic(const Table& table) {
  ASSERT_EQ(table.variable_names(), titanic_variables());
  EXPECT_EQ(table.total(), 2201);
  EXPECT_NEAR(log_evidence(table), -5246.266014, 1e-6);
}

Words levels_of(const std::string& values, const ReadOptions& options = {}) {
  const std::string rows = replaced(values + "|", "|", ";u;1\n");
  return read_text("x;y;count\n" + rows + rows, options).variables().front().levels;
}

TEST(SavedTables, ReadUnderDefaults) {
  for (const char* name :
       {"00_reference.csv", "01_r_write_csv.csv", "02_r_write_table.txt",
        "04_pandas_index_cases.csv", "06_duplicate_cells.csv", "07_excel_semicolon.csv"}) {
    SCOPED_TRACE(name);
    expect_titanic(read_table(saved_file(name)));
  }
  const Table table = read_table(saved_file("07_excel_semicolon.csv"));
  EXPECT_EQ(table.variables()[0].levels.back(), "Besatzung; Deck, Maschine");
  EXPECT_EQ(table.variables()[1].levels.front(), "männlich");
  EXPECT_EQ(table.reading().layout, "semicolon-separated, one row per cell");
  EXPECT_EQ(table.reading().count_column, "Freq");
  EXPECT_EQ(table.reading().rows_read, 32);

  const Table scaled = read_table(saved_file("18_r_scientific_counts.csv"));
  EXPECT_TRUE(std::ranges::equal(scaled.counts(), read_text(titanic()).counts(),
                                 [](double big, double small) { return big == 1e5 * small; }));
  EXPECT_TRUE(std::isfinite(log_evidence(scaled)));
  EXPECT_TRUE(std::isfinite(conjugate_score(scaled)->log_evidence(
      {.variables = {0, 1, 3}, .generators = {{0, 1}, {0, 3}, {1, 3}}})));
}

TEST(SavedTables, StopWhereNoSettingHelps) {
  expect_file_stops(saved_file("03_r_ftable.txt"), {"ftable", "as.data.frame"});
  expect_file_stops(saved_file("14_structural_zeros.csv"), {"line 5 ('NA')", "line 25", "Write 0"});
  expect_file_stops(saved_file("15a_capture_NA.csv"), {"line 2 ('NA')"},
                    {.missing = Missing::drop});
  expect_file_stops(saved_file("19_bad_counts.csv"), {"line 4 ('-35')", "line 14 ('<5')"});
}

TEST(SavedTables, CountColumnCalledZero) {
  const Path file = saved_file("05_pandas_groupby_size.csv");
  expect_file_stops(file, {"data.count: '0'"});
  expect_file_stops(file, {"data.count: '0'"}, {.variables = Words{"Class", "Sex"}});
  expect_titanic(read_table(file, {.count = "0"}));
}

TEST(SavedTables, MissingCodes) {
  const Path file = saved_file("08_spss_style_codes.csv");
  expect_file_stops(file, {"line 2203", "'-99'", "data.missing_codes", "data.levels"},
                    {.missing = Missing::drop});
  const Table table = read_table(file, {.missing_codes = {"-99", "9"}, .missing = Missing::drop});
  expect_titanic(table);
  EXPECT_EQ(table.reading().rows_read, 2231);
  EXPECT_EQ(table.reading().rows_dropped, 30);
  expect_titanic(
      read_table(file, {.missing_codes_by_variable = {{"Age", {"-99"}}, {"Class", {"9"}}},
                        .missing = Missing::drop}));
  const Table kept =
      read_table(file, {.levels = {{"Age", {"1", "2", "-99"}}}, .missing = Missing::drop});
  EXPECT_EQ(kept.total(), 2221);
  expect_notes(kept, {"'9' in column 'Class'"});
}

TEST(SavedTables, MissingValuesCanBeDropped) {
  for (const char* name : {"09_pandas_float_codes.csv", "11_level_NA_None.csv"}) {
    const Table table = read_table(saved_file(name), {.missing = Missing::drop});
    expect_titanic(table);
    expect_notes(table, {"Dropped"});
  }
}

TEST(SavedTables, IdentifiersAndWeights) {
  const Path people = saved_file("10_id_numeric_constant.csv");
  expect_file_stops(people, {"'PassengerId'", "'Fare'", "data.variables"});
  const Table table =
      read_table(people, {.variables = Words{"Class", "Sex", "Age", "Survived", "Ship"}});
  expect_titanic(table);
  expect_notes(table, {"constant or empty: column 'Ship'", "'Fare'"});

  const Path weighted = saved_file("12_survey_weights.csv");
  expect_file_stops(weighted, {"'wt'", "data.variables"});
  expect_file_stops(weighted, {"line 2 ", "design weights"}, {.count = "wt"});
  expect_titanic(read_table(weighted, {.variables = titanic_variables()}));
}

TEST(SavedTables, LevelNeverSeen) {
  const Path file = saved_file("13_level_never_seen.csv");
  const Table seen = read_table(file);
  EXPECT_EQ(seen.total(), 1316);
  EXPECT_NEAR(best_decomposable_log_evidence(seen), -3168.408497, 1e-6);
  const Words classes{"Crew", "1st", "2nd", "3rd"};
  const Table declared = read_table(file, {.levels = {{"Class", classes}}});
  EXPECT_EQ(declared.variables()[0].levels, classes);
  EXPECT_NEAR(best_decomposable_log_evidence(declared), -3173.763006, 1e-6);
}

TEST(Layouts, SeparatorsLineEndsAndRemarks) {
  const std::string semicolons = titanic(",", ";");
  for (const std::string& text :
       {titanic(",", "\t"), titanic(",", "|"), titanic(",", "   "), titanic(",", " , "),
        titanic("\n", "\r"), titanic("\n", "\r\n\r\n"), titanic("\n", ",\n"),
        replaced(titanic("\n", ",\n"), "Freq,", "Freq"), titanic("Freq", "FREQUENCY"),
        "sep=;\n" + semicolons, "sep=:\n" + titanic(",", ":"), "Titanic;;;;\n;;;;\n" + semicolons,
        "Table 1\nPassengers, by class\n\n" + titanic(), "# a, b, c\n" + titanic(),
        "Who was on the ship\n" + titanic(",", "\t"), titanic("Crew", "\"the \"\"crew\"\",\nall\""),
        titanic("Crew", "6'2\" tall"), titanic("1st,Male", "1st\u00a0, \"Male \"")}) {
    SCOPED_TRACE(text.substr(0, 80));
    expect_titanic(read_text(text));
  }
  const Table table = read_text("Titanic\n" + titanic() + "\nSource: Dawson\n");
  expect_titanic(table);
  expect_notes(table, {"1 ('Titanic')", "36 ('Source: Dawson')"});
  expect_titanic(read_text(titanic(",", ":"), {.separator = ':'}));
  EXPECT_EQ(read_text("class\nfirst\nsecond\nfirst\n").margin({0}), (std::vector<double>{2, 1}));
}

TEST(Layouts, AmbiguousSeparator) {
  const std::string text = "a,b;c\nx,y;z\nx,v;w\nx,y;w\n";
  expect_stop(text, {"data.separator"});
  EXPECT_EQ(read_text(text, {.separator = ';'}).variable_names(), (Words{"a,b", "c"}));
}

TEST(Layouts, MalformedFiles) {
  expect_stop(titanic("3rd,Male,Child,No,35", "3rd,Male,No,35"), {"line 4", "4 fields"});
  expect_stop(titanic("No,670", "No,1,670"), {"line 13", "6 fields"});
  expect_stop(titanic("3rd,Male,Child,No", "\"3rd,Male,Child,No"), {"line 4", "quotes"});
  expect_stop("a,b\r\n\"x\r\ny\",1\r\nz\r\nx,2\r\n", {"line 4", "1 field"});
  expect_stop(titanic() + "3rd", {"line 34"});
  expect_stop(titanic("Age", "Sex"), {"more than one column is called 'Sex'"});
  expect_stop(titanic("Age", ""), {"column 3", "no name"});
  expect_stop(titanic() + titanic(), {"line 34", "header"}, {.variables = titanic_variables()});
  expect_stop(titanic("Freq\n", "Freq\nQ1,Q2,Q3,Q4,5\n"), {"line 2", "second header"});
  expect_stop("\n\n", {"empty"});
  expect_stop("a,b,count\n", {"no rows"});
  expect_stop("a,count\nx,0\ny,0\n", {"no cases"});
  expect_stop("a,b\nx,y\nx,y\n", {"two or more levels"});
  expect_file_stops(saved_file("absent.csv"), {"data.file"});
  expect_file_stops(saved_file(""), {"data.file"});
}

TEST(Layouts, HeaderlessAndCrossTabulated) {
  expect_stop(titanic("Class,Sex,Age,Survived,Freq\n", ""), {"line 1", "look like the data"});
  const std::string digits = "0,1\n" + repeated("0,0\n1,1\n1,0\n", 3);
  expect_stop(digits, {"look like the data", "data.variables"});
  EXPECT_EQ(read_text(digits, {.variables = Words{"0", "1"}}).total(), 9);
  expect_stop("\"\",\"No\",\"Yes\"\n\"Male\",3,1\n\"Female\",1,3\n", {"cross-tabulation"});
  expect_stop("Class,Sex,No,Yes\n1,M,118,62\n1,F,4,141\n2,M,154,25\n2,F,13,93\n",
              {"cross-tabulation", "'No' and 'Yes'"});
}

TEST(Encodings, AreNeverGuessed) {
  const std::string latin = titanic("Female", "F\xe9minin");
  expect_stop(latin, {"line 6", "'1st,F'", "data.encoding"});
  EXPECT_EQ(read_text(latin, {.encoding = "windows-1252"}).variables()[1].levels[0], "Féminin");
  std::string wide = "\xff\xfe";
  for (const char letter : titanic(",", "\t")) {
    wide += {letter, '\0'};
  }
  expect_stop(wide, {"line 1", "UTF-16"});
  expect_titanic(read_text(wide, {.encoding = "UTF-16"}));
  for (const std::string& bytes : {"\xf4\x90\x80\x80"s, "\xed\xa0\x80"s, "\xc3"s, "\0"s}) {
    expect_stop(titanic() + bytes, {"line 34", "data.encoding"});
  }
  expect_stop("PK\x03\x04...", {"spreadsheet", "CSV"});
  expect_stop("$FL2@(#) IBM SPSS", {"SPSS", "Export"});
}

TEST(Counts, UnderAnotherNameAreNeverAVariable) {
  for (const char* name : {"Anzahl", "cases", "Total", "weight", "people"}) {
    const std::string text = titanic("Freq", name);
    expect_stop(text, {"data.count: '"s + name});
    expect_stop(text, {"data.count: '"s + name}, {.variables = titanic_variables()});
    expect_titanic(read_text(text, {.count = name}));
    EXPECT_EQ(read_text(text, {.count = "", .variables = titanic_variables()}).total(), 32);
  }
  expect_stop(replaced(saved_text("06_duplicate_cells.csv"), "n,Class", "k,Class"), {"'k'"},
              {.variables = titanic_variables()});
  const std::string small = "a,b,k\n0,0,1\n0,1,2\n1,0,2\n1,1,3\n";
  expect_stop(small, {"data.count: 'k'"});
  EXPECT_EQ(read_text(small, {.variables = Words{"a", "b", "k"}}).total(), 4);
  expect_stop("a,b,c,d,e,k\nx,x,x,x,x,2\nx,y,x,y,x,1\ny,x,y,y,x,1\ny,y,x,x,y,1\n", {"'k'"});
}

TEST(Counts, NamesakesThatAreVariables) {
  const Table alphabet = read_text("a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p\n" + repeated("0,", 15) +
                                   "0\n" + repeated(repeated("1,", 15) + "1\n", 2));
  EXPECT_EQ(alphabet.variable_count(), 16);
  EXPECT_EQ(alphabet.total(), 3);
  const std::string fertiliser = "N,P\n" + repeated("0,0\n0,1\n1,0\n1,1\n", 2);
  expect_stop(fertiliser, {"'N'", "data.count: ''"});
  EXPECT_EQ(read_text(fertiliser, {.count = ""}).total(), 8);
  EXPECT_EQ(read_text(fertiliser, {.variables = Words{"N", "P"}}).total(), 8);
  EXPECT_EQ(read_text("a,frequency\nx,daily\ny,never\ny,daily\n").variable_count(), 2);
  EXPECT_EQ(read_text("a,n,count\nx,0,5\nx,1,6\ny,0,7\ny,1,8\n").total(), 26);
}

TEST(Counts, LostColumnIsNoted) {
  const std::string cells = "a,b\nx,u\nx,v\ny,u\n";
  expect_notes(read_text(cells + "y,v\n"), {"column of counts"});
  EXPECT_EQ(read_text(cells + "y,u\n").reading().notes, Words{});
}

TEST(Counts, SeveralCandidates) {
  const std::string text = "a,b,n,Freq\nx,u,10,1\nx,v,25,2\ny,u,37,3\ny,v,90,4\n";
  expect_stop(text, {"'n'", "'Freq'", "data.count"});
  expect_stop(text, {"'Freq'", "data.variables"}, {.count = "n"});
  EXPECT_EQ(read_text(text, {.count = "n", .variables = Words{"a", "b"}}).total(), 162);
  expect_stop("a,b,n,share\nx,u,1,10%\nx,v,2,20%\ny,u,3,30%\ny,v,4,40%\n", {"'share'"});
}

TEST(Counts, ThousandsSeparators) {
  for (const char* count :
       {"1 234", "1\u202f234", "1'234", "1.234,00", "1,234.0", "1.234e3", "1,234E+03"}) {
    EXPECT_EQ(read_text("a;n\nx;"s + count + "\ny;6\n").total(), 1240) << count;
  }
  EXPECT_EQ(read_text("a,n\nx,\"1,234\"\ny,6\n").total(), 1240);
  EXPECT_EQ(read_text("a;n\nx;1.000.000\ny;2.000\n").total(), 1'002'000);
  expect_stop("a;n\nx;6\ny;2.000\n", {"line 3", "'2.000'", "thousands"});
  expect_stop("a,n\nx,1.234\ny,6\n", {"line 2", "whole numbers"});
  expect_stop("a,n\nx,inf\ny,6\nz,0x10\n", {"line 2", "line 4"});
}

TEST(Weights, MayBeFractionsUnderManyNames) {
  const ReadOptions expert{.allows_fractions = true};
  const std::vector<double> weights{0.125, 0.25, 0.125, 0.5};
  for (const char* name : {"count", "Weight", "probability", "p", "belief"}) {
    const std::string rows = "\n0,0,0.125\n1,0,0.25\n0,1,0.125\n1,1,0.5\n";
    EXPECT_EQ(read_text("a,b,"s + name + rows, expert).margin({0, 1}), weights) << name;
  }
  for (const char* text :
       {"a;prob\nk;0,125\nl;0,25\nm;0,125\nn;0,5\n", "share,a\n12.5%,k\n25%,l\n12.5 %,m\n50%,n\n",
        "a,weight\nk,1/8\nl,1/4\nm,1/8\nn,1/2\n"}) {
    EXPECT_EQ(read_text(text, expert).margin({0}), weights) << text;
  }
  EXPECT_EQ(read_text("a,weight\n1,1\n2,1\n3,1\n4,2\n5,5\n", expert).total(), 10);
  EXPECT_EQ(read_text("weight,prob\n1,0.25\n2,0.75\n", expert).variable_names(), Words{"weight"});
  expect_stop("a,weight\nx,0.5\ny,-0.5\nz,1/0\n", {"line 3", "line 4", "weights"}, expert);
  expect_stop("a,weight,p\nx,0.5,0.2\ny,2.0,0.8\n", {"'weight'", "'p'"}, expert);
}

TEST(Counts, TotalsAreNotCases) {
  const std::string margins = saved_text("17_with_totals.csv");
  for (const char* word : {"Sum", "All", "Razem"}) {
    expect_stop(replaced(margins, "Sum", word), {"line 6", word, "total"});
  }
  expect_titanic(read_text(margins, {.missing_codes = {"Sum"}, .missing = Missing::drop}));
  expect_stop(titanic() + "Total,,,,2201\n", {"line 34", "'Total'"});
  expect_stop(titanic() + "Razem,Male,Adult,No,2201\n", {"line 34", "'Razem'"});
  const std::string hips = titanic("Female", "Total");
  expect_stop(hips, {"'Total'", "data.levels"}, {.variables = Words{"Class", "Age"}});
  expect_titanic(read_text(hips, {.levels = {{"Sex", {"Male", "Total"}}}}));
  expect_titanic(read_text(titanic("Crew", "All")));
}

TEST(Levels, SortAsNumbersThenAsText) {
  EXPECT_EQ(levels_of("10|9|2,5|other|1.0|1"), (Words{"1", "2,5", "9", "10", "other"}));
  EXPECT_EQ(levels_of("6+|1-2|0| 3-5"), (Words{"0", "1-2", "3-5", "6+"}));
  EXPECT_EQ(levels_of("02|01"), (Words{"01", "02"}));
}

TEST(Levels, ScalesAreNotMissingCodes) {
  for (const char* values : {"-1|1", "-2|-1|0|1|2", "-2|-1|1|2", "-1|0", "-|+", "88|89|90"}) {
    EXPECT_EQ(levels_of(values).size(), std::ranges::count(std::string_view(values), '|') + 1);
  }
  for (const char* code : {"-99", "-1", "99", "998", "N/A", ".", "NaN", "?", "(99)", "99-"}) {
    const std::string text = "a,b\n" + repeated("1,x\n2,y\n3,x\n", 3) + code + ",x\n";
    expect_stop(text, {"line 11", code, "data.missing_codes"});
    EXPECT_EQ(read_text(text, {.missing_codes = {code}, .missing = Missing::drop}).total(), 9);
    EXPECT_EQ(read_text(text, {.levels = {{"a", {"1", "2", "3", code}}}}).total(), 10);
  }
}

TEST(Levels, NearDuplicatesNeedADecision) {
  for (const char* spelling : {"MALE", "Male.", "Ma le", "Mâle", "Ma\u0302le", "Ｍale"}) {
    const std::string text = titanic("3rd,Male", "3rd,"s + spelling);
    expect_stop(text, {"line 4", spelling, "line 2", "data.levels"});
    expect_titanic(read_text(text, {.levels = {{"Sex", {"Male", "Female"}}}}));
  }
  const Words genotypes{"AA", "Aa", "aa"};
  EXPECT_EQ(levels_of("aa|AA|Aa", {.levels = {{"x", genotypes}}}), genotypes);
  expect_stop(titanic(), {"line 5", "'Crew'"}, {.levels = {{"Class", {"1st", "2nd", "3rd"}}}});
}

TEST(Levels, LookAlikesAreExplained) {
  expect_stop("a,b\nn\u00e9,x\nne\u0301,y\nn\u00e9,y\n", {"line 3", "separate character"});
  const std::string digits = "a,b\n" + repeated("0,x\n1,y\n", 3) + "０,y\n";
  expect_stop(digits, {"line 8", "'０'", "'0'", "data.levels"});
  EXPECT_EQ(read_text(digits, {.levels = {{"a", {"0", "1"}}}}).margin({0}),
            (std::vector<double>{4, 3}));
}

TEST(Levels, RareWordsAmongNumbersAreNoted) {
  const std::string numbers = "a,b\n" + repeated("0,x\n1,y\n", 20);
  expect_notes(read_text(numbers + "about 0,y\n"), {"'a'", "'about 0' (line 42)"});
  EXPECT_EQ(read_text(numbers + repeated("2+,y\n", 10)).reading().notes, Words{});
}

TEST(Levels, DroppedRowsLeaveNoTrace) {
  expect_titanic(read_text(titanic() + "Stowaway,NA,Adult,No,3\n", {.missing = Missing::drop}));
  expect_titanic(read_text(titanic() + "1st,NA,Adult,No,0\n"));
  // A code for missing levels says nothing about counts.
  expect_titanic(read_text(titanic(), {.missing_codes = {"35"}, .missing = Missing::drop}));
}

TEST(Options, FaultsNameTheirKey) {
  const std::vector<std::pair<std::string, ReadOptions>> faults{
      {"data.count", {.count = "Frq"}},
      {"data.count", {.count = "Freq", .variables = Words{"Sex", "Freq"}}},
      {"data.variables", {.variables = Words{"sex"}}},
      {"data.variables", {.variables = Words{"Sex", "Sex"}}},
      {"data.variables", {.variables = Words{}}},
      {"data.levels", {.levels = {{"Gender", {"Male"}}}}},
      {"data.levels.Sex", {.levels = {{"Sex", {"Male", "Male"}}}}},
      {"data.missing_codes", {.missing_codes_by_variable = {{"Gender", {"9"}}}}},
      {"data.separator", {.separator = '"'}},
      {"data.encoding", {.encoding = "klingon"}},
      {"data.encoding", {.encoding = "UTF-8//IGNORE"}}};
  for (const auto& [key, options] : faults) {
    try {
      static_cast<void>(read_table(saved_file("00_reference.csv"), options));
      ADD_FAILURE() << key;
    } catch (const SettingError& error) {
      EXPECT_EQ(error.key(), key);
    }
  }
}

TEST(Limits, AreWideAndEnforced) {
  const std::string rows = repeated("0,", 999) + "0\n" + repeated("1,", 999) + "1\n";
  EXPECT_EQ(read_text(repeated("x#,", 999) + "y\n" + rows).variable_count(), 1000);
  expect_stop(repeated("x#,", 21'000), {"limit of 20000"});
  expect_stop("a,b\n" + repeated("v#,x\n", 10'001), {"limit of 10000"}, {.variables = Words{"a"}});
  expect_stop(titanic() + std::string(100'001, 'x'), {"line 34", "limit of 100000"});
  expect_stop("a,n\nx,1e12\ny,1\n", {"limit"});
}

TEST(Properties, DamagedFilesAreReadOrRefused) {
  std::mt19937 random(1);
  const std::string clean = saved_text("01_r_write_csv.csv");
  constexpr std::string_view letters = ",;\t \"\r\n#-.09e\xc3";
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = clean.substr(0, 1 + random() % clean.size());
    for (auto edits = random() % 4; edits > 0; --edits) {
      text[random() % text.size()] = letters[random() % letters.size()];
    }
    try {
      EXPECT_GT(read_text(text, {.missing = Missing::drop}).total(), 0);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 500);
}

}  // namespace
}  // namespace primejump::test
