#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <primejump/io/output_directory.hpp>
#include <primejump/service/service.hpp>
#include <primejump/table/make_table.hpp>

#include "service/read_json.hpp"
#include "service/tables.hpp"

namespace primejump::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Map czech_request(Map settings) {
  Map request;
  request.set("data", std::string(PRIMEJUMP_SOURCE_DIR "/configs/data/czech.csv"));
  request.set("settings", std::move(settings));
  return request;
}

template <class Kind>
Kind take(Map& map, std::string_view key) {
  return std::get<Kind>(map.take(key));
}

TEST(MakeTableTest, GivesWhatTheSameRowsGiveFromAFile) {
  const Texts labels{"west", "east", "-9", "north"};
  const auto file = std::filesystem::path(testing::TempDir()) / "make_table_test.csv";
  std::mt19937 random(1);
  for (const Missing missing : {Missing::integrate, Missing::drop}) {
    Texts words;
    std::vector<double> numbers;
    Coded coded{.labels = labels, .labels_are_levels = false};
    std::ofstream text(file);
    text << "a,b,c\n";
    for (int row = 0; row < 300; ++row) {
      words.emplace_back(random() % 3 == 0 ? "yes" : "no");
      numbers.push_back(row % 17 == 3 ? NAN : static_cast<double>(5 * (random() % 3)));
      const int code = coded.codes.emplace_back(static_cast<int>(random() % 5) - 1);
      text << words.back() << ',' << (row % 17 == 3 ? "NA" : std::to_string(numbers.back())) << ','
           << (code < 0 ? "" : labels[code]) << '\n';
    }
    text.close();
    const ReadOptions options{.levels = {{"a", {"yes", "maybe", "no"}}},
                              .missing_codes_by_variable = {{"c", {"-9"}}},
                              .missing = missing,
                              .structural_zeros = {{{"a", "maybe"}, {"b", "10"}}}};
    const std::vector<Column> columns{{"a", words}, {"b", numbers}, {"c", coded}};
    EXPECT_EQ(analysis_fingerprint({}, make_table(columns, options)),
              analysis_fingerprint({}, read_table(file, options)));
  }
  std::filesystem::remove(file);
}

TEST(MakeTableTest, KeepsAFactorsLevelsAndRefusesFaultyColumns) {
  std::vector<Column> columns{{"a", Coded{.labels = {"z", "y", "x"}, .codes = {2, 1, 2}}},
                              {"b", Texts{"u", "u", "v"}},
                              {"count", std::vector{20.0, 30.0, 40.0}}};
  const Table table = make_table(columns);
  EXPECT_THAT(table.variables()[0].levels, ElementsAre("z", "y", "x"));
  EXPECT_THAT(table.margin({0}), ElementsAre(0, 30, 60));

  const auto make = [&] { return make_table(columns); };
  columns[1].values = Texts{"u"};
  EXPECT_THAT(make, ThrowsMessage<InputError>(HasSubstr("column 'b' has 1 value")));
  columns[0].values = Coded{.labels = {"x"}, .codes = {1}};
  EXPECT_THAT(make, ThrowsMessage<InputError>(HasSubstr("has the code 1")));
}

TEST(ServiceTest, TurnsRecordsIntoColumns) {
  Map document = read_json(R"({"r": [{"a": 1, "b": null, "m": {"x": 0.5}}, {"a": 2, "b": "t"}]})");
  auto records = take<Records>(document, "r");
  EXPECT_THAT(records.columns.keys, ElementsAre("a", "b", "m_x"));
  EXPECT_TRUE(take<Numbers>(records.columns, "a").are_whole);
  EXPECT_EQ(std::get<std::string>(take<List>(records.columns, "b").at(1)), "t");
  EXPECT_THAT(take<Numbers>(records.columns, "m_x").values, ElementsAre(0.5, testing::IsNan()));
}

TEST(ServiceTest, ResamplesEachChainByItsWeights) {
  Records draws = read_numbers("\".chain\",.log_weight\n1,-900\n1,1.0986\n1,0\n1,-900\n2,5\n2,5\n");
  EXPECT_THAT(resample(draws), ElementsAre(1, 1, 1, 2, 4, 5));
}

TEST(ServiceTest, ReadsShortKeysAndListsOfOne) {
  Map settings;
  settings.set("variables", Texts{"smoke", "phys"});
  settings.set("missing_codes", Texts{"-9"});
  settings.set("forbid", List{Texts{"smoke", "phys"}});
  auto reply = std::get<Map>(call("run", czech_request(settings)));
  auto result = take<Map>(reply, "result");
  auto models = take<Records>(result, "models");
  EXPECT_EQ(std::get<std::string>(take<List>(models.columns, "model").at(0)), "[smoke][phys]");

  settings.set("models", Texts{"uniform"});
  EXPECT_THAT([&] { return call("run", czech_request(settings)); },
              ThrowsMessage<InputError>(HasSubstr("'prior.models' or 'output.models'")));
}

TEST(ServiceTest, WatchesFromTheCallingThreadAndStopsOnAnException) {
  Map settings;
  settings.set("sampler", Texts{"collapsed"});
  settings.set("steps", Texts{"1e12"});
  const auto watcher = [caller = std::this_thread::get_id()](const Value& /*progress*/) -> bool {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    throw std::domain_error("enough");
  };
  EXPECT_THROW(static_cast<void>(call("run", czech_request(settings), watcher)), std::domain_error);
}

}  // namespace
}  // namespace primejump::service
