#include <cmath>

#include <gmock/gmock.h>

#include <primejump/io/output_directory.hpp>
#include <primejump/parameters/predict.hpp>

#include "engine/io/support.hpp"
#include "engine/parameters/decomposable_oracle.hpp"

namespace primejump::test {
namespace {

using testing::HasSubstr;

/// A third of the values are blank.
NewRows random_rows(const std::vector<int>& levels, const VariableSet& targets, std::size_t count) {
  Random random(7, Purpose::chain, 0);
  NewRows rows{.targets = targets,
               .given = VariableSet::first(static_cast<int>(levels.size())) - targets,
               .counts = std::vector<double>(count, 2)};
  for (const int size : levels) {
    std::ranges::generate(rows.columns.emplace_back(count), [&] {
      return random.below(3) == 0 ? NewRows::blank : static_cast<Table::Level>(random.below(size));
    });
  }
  return rows;
}

/// Of what a row has of some variables.
double probability_of(const Cells& joint, const NewRows& rows, std::size_t row,
                      const VariableSet& variables) {
  double sum = 0;
  for (std::size_t cell = 0; cell < joint.values.size(); ++cell) {
    const bool agrees = std::all_of(variables.begin(), VariableSet::end(), [&](int variable) {
      const int level = rows.columns[variable][row];
      return std::cmp_equal(level, NewRows::blank) ||
             std::cmp_equal(level, joint.level(cell, variable));
    });
    sum += agrees ? joint.values[cell] : 0;
  }
  return sum;
}

TEST(Predict, AgreesWithASumOverCellsAndModels) {
  Random random(6, Purpose::chain, 0);
  const Cells cells = random_cells({3, 2, 2, 4, 2}, 50, random);
  const std::vector<WeightedModel> models{
      {model_of(5, "ab bc cde"), 0.5}, {model_of(5, "abd ce"), 0.3}, {model_of(5, "ae"), 0.2}};
  Cells joint(cells.levels);
  for (const auto& [model, weight] : models) {
    std::ranges::transform(joint.values, log_predictive(model, cells.plus(1)), joint.values.begin(),
                           [share = weight](double sum, double log_value) {
                             return sum + (share * std::exp(log_value));
                           });
  }
  for (const VariableSet& targets : {VariableSet{3}, VariableSet{0, 2}, VariableSet{}}) {
    NewRows rows = random_rows(cells.levels, targets, 60);
    rows.given.erase(4);
    const Predictions found = predict(Analysis({}, cells.table()), models, rows).value();
    double total = 0;
    for (std::size_t row = 0; row < rows.counts.size(); ++row) {
      const double given = targets.empty() ? 1 : probability_of(joint, rows, row, rows.given);
      const double score = std::log(probability_of(joint, rows, row, rows.given | targets) / given);
      EXPECT_NEAR(found.log_scores[row].value_or(0), score, 1e-10);
      total += 2 * score;
    }
    EXPECT_NEAR(found.log_score, total, 1e-8);
  }
}

// The oracle is a long run of the sampler, which is calibrated elsewhere.
TEST(Predict, GivesThePosteriorMeanInASparseModelThatIsNotDecomposable) {
  Cells cells({2, 2, 2});
  cells.values = {6, 1, 0, 2, 1, 0, 3, 2};
  const std::vector<WeightedModel> models{{model_of(3, "ab bc ca"), 1}};
  const ParameterDraws draws =
      draw_parameters(models[0].model, margins_of(cells.plus(1)), {.draws = 20'000, .seed = 9});
  Cells joint(cells.levels);
  for (const ParameterDraws::Draw& draw : draws.draws) {
    std::ranges::transform(joint.values, probabilities_of(draws, draw).values, joint.values.begin(),
                           [](double sum, double value) { return sum + (value / 20'000); });
  }
  const NewRows rows = random_rows(cells.levels, {}, 60);
  const Predictions found = predict(Analysis({}, cells.table()), models, rows).value();
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    EXPECT_NEAR(found.probabilities[row] / probability_of(joint, rows, row, rows.given), 1, 0.03);
  }
}

TEST(Predict, SumsOutBlanksInAWideTable) {
  constexpr int count = 80;
  Random random(8, Purpose::chain, 0);
  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  std::vector<VariableSet> chain;
  for (int variable = 0; variable < count; ++variable) {
    variables.push_back({std::to_string(variable), {"0", "1"}});
    columns.push_back(variable == 0 ? std::vector<Table::Level>(100) : columns.back());
    std::ranges::for_each(columns.back(), [&](auto& level) { level ^= random.below(4) / 3; });
    chain.push_back({std::max(variable - 1, 0), variable});
  }
  const Table table(variables, columns, std::vector<double>(100, 1));
  const std::vector<WeightedModel> models{{Model(count, chain), 1}};
  // The forward algorithm.
  const auto probability = [&](const NewRows& rows, std::size_t row, const VariableSet& known) {
    std::vector<double> forward = table.margin({0});
    std::ranges::for_each(forward, [](double& cell) { cell = (cell + 0.5) / 101; });
    for (int variable = 0; variable < count; ++variable) {
      if (variable > 0) {
        const std::vector<double> pair = table.margin(chain[variable]);
        const double first = forward[0] / (pair[0] + pair[2] + 0.5);
        const double second = forward[1] / (pair[1] + pair[3] + 0.5);
        forward = {(first * (pair[0] + 0.25)) + (second * (pair[1] + 0.25)),
                   (first * (pair[2] + 0.25)) + (second * (pair[3] + 0.25))};
      }
      if (const int level = rows.columns[variable][row]; known.contains(variable) && level < 2) {
        forward[1 - level] = 0;
      }
    }
    return forward[0] + forward[1];
  };
  for (const VariableSet& targets : {VariableSet{3, 70}, VariableSet{}}) {
    const NewRows rows = random_rows(std::vector(count, 2), targets, 40);
    const Predictions found = predict(Analysis({}, table), models, rows).value();
    EXPECT_FALSE(found.is_pooled);
    for (std::size_t row = 0; row < rows.counts.size(); ++row) {
      const double given = targets.empty() ? 1 : probability(rows, row, rows.given);
      EXPECT_NEAR(found.log_scores[row].value_or(0),
                  std::log(probability(rows, row, rows.given | targets) / given), 1e-9);
    }
  }
}

TEST(Predict, KeepsEveryRowOfAFileInOrder) {
  const Scratch scratch;
  scratch.write("new.csv", "Sex,Survived,Age\nMale,No,Adult\n,,\nFemale,NA,\nMale,No,Adult\n");
  const Analysis analysis = example_analysis("titanic");
  const RowFile file = read_new_rows(analysis, scratch / "new.csv", {"Survived"});
  const std::vector<WeightedModel> models{{model_of(4, "bd"), 1}};
  const Predictions found = predict(analysis, models, file.rows).value();
  const double male = 367.25 / 1731.5;
  const std::vector survive{male, 711.5 / 2202, 344.25 / 470.5, male};
  for (std::size_t row = 0; row < survive.size(); ++row) {
    EXPECT_NEAR(found.probabilities.at((2 * row) + 1), survive[row], 1e-12);
  }
  EXPECT_EQ(found.scored_cases, 2);
  expect_parts(predictions_csv(analysis.table(), file, found),
               {"\"Age\",\"P(Survived=No)\",\"P(Survived=Yes)\",predicted,log_score\n\"Male\",",
                "\n,,,0.67", "\n\"Female\",NA,,0.26"});
}

TEST(Predict, KeepsAnEmptyRowOfOneColumn) {
  const Scratch scratch;
  scratch.write("new.csv", "Sex\nMale\n\nFemale\nNA\n\n");
  const RowFile file =
      read_new_rows(example_analysis("titanic"), scratch / "new.csv", {"Survived"});
  EXPECT_EQ(file.rows.counts.size(), 4);
}

TEST(Predict, NamesAnUnknownVariableOrLevel) {
  const Scratch scratch;
  const Analysis analysis = example_analysis("titanic");
  const auto refused = [&](const char* text, const char* target,
                           const std::optional<std::vector<std::string>>& given = {}) {
    scratch.write("new.csv", text);
    return refusal([&] {
      check(analysis, read_new_rows(analysis, scratch / "new.csv", {target}, given).rows);
      return 0;
    });
  };
  EXPECT_THAT(refused("Sex,Age\nMale,Teen\n", "Survived"), HasSubstr("Teen"));
  EXPECT_THAT(refused("Sex,Aeg\nMale,Adult\n", "Survived"), HasSubstr("Aeg"));
  EXPECT_THAT(refused("Sex,Age\nMale,Adult\n", "Lived"), HasSubstr("Lived"));
  EXPECT_THAT(refused("Sex,Age\nMale,Adult\n", "Survived", {{"Class"}}), HasSubstr("Class"));
  EXPECT_THAT(refused("Sex,Age\nMale,Adult\n", "Age", {{"Age"}}), HasSubstr("both"));
  EXPECT_EQ(refused("Sex,id\nMale,7\n", "Age", {{"Sex"}}), "nothing was thrown");
}

TEST(Predict, FindsTheSameModelsInASavedRun) {
  const Scratch scratch;
  Config config = example_analysis("czech", {"search.space=decomposable", "output.models=3",
                                             "search.steps=2000"})
                      .config();
  config.output_directory = scratch / "run";
  const Analysis analysis(config);
  const Result result = analysis.search();
  std::ignore = OutputDirectory(analysis.config(), analysis.table(), {}).save(result);
  const auto saved =
      saved_models(Analysis(load_config(scratch / "run/resolved.yaml")), scratch / "run");
  EXPECT_TRUE(
      std::ranges::equal(saved, weighted_models(result), [](const auto& left, const auto& right) {
        return left.model == right.model && left.weight == right.weight;
      }));
  EXPECT_THAT(refusal([&] { return saved_models(example_analysis("czech"), scratch / "run"); }),
              HasSubstr("other data or settings"));
}

}  // namespace
}  // namespace primejump::test
