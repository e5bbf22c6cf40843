#include <bit>
#include <numbers>
#include <random>

#include <Eigen/LU>

#include "engine/prior/support.hpp"

namespace primejump {
namespace {

PriorOptions triangle(double single, double pair) {
  return {.hyperparameters = {{ones("a"), single},
                              {ones("b"), single},
                              {ones("c"), single},
                              {ones("ab"), pair},
                              {ones("bc"), pair},
                              {ones("ac"), pair}}};
}

TEST(Propriety, PositiveMarginsAreNotEnough) {
  const Table data = shaped({2, 2, 2, 2});
  expect_parts(refusal(triangle(0.5, 0.1), 1, data), {"improper", "[a,b,c]", "each margin"});
  EXPECT_EQ(refusal(triangle(0.5, 0.2), 1, data), "");
  EXPECT_NE(refusal(triangle(3, 1), 6, data), "");
  EXPECT_NE(refusal(triangle(0.5, 1.0 / 6), 1, data), "");
  EXPECT_NE(refusal(triangle(0.5, (1.0 / 6) - 1e-8), 1, data), "");
  EXPECT_EQ(refusal(triangle(0.5, (1.0 / 6) + 1e-8), 1, data), "");
}

TEST(Propriety, NamesTheOffendingMargin) {
  const Table data = shaped({2, 2, 2});
  PriorOptions options = triangle(0.5, 0.25);
  options.hyperparameters[4].s = 0.6;
  expect_parts(refusal(options, 1, data), {"margin [b,c]", "(b=1, c=0)", "-0.1"});
  expect_parts(refusal(triangle(1, 0.25), 1, data), {"margin [a]", "(a=0)"});
  expect_parts(refusal(triangle(-1, 0.25), 1, data), {"margin [a]", "(a=1)"});
  expect_parts(refusal(triangle(0.5, 0.25), 0, data), {"prior.alpha", "improper"});
}

TEST(Propriety, CountsOnlyPossibleCells) {
  const Table data = shaped({2, 2}, {.impossible = {{{0, 1}, {1, 1}}}});
  const auto singles = [](double s) {
    return PriorOptions{.hyperparameters = {{ones("a"), s}, {ones("b"), s}}};
  };
  EXPECT_NE(refusal(singles(0.5), 1, data), "");
  EXPECT_NEAR(resolve_prior(singles(0.4), 1, data).table.blocks[0].weights[0], 0.2, 1e-12);
}

struct Family {
  std::vector<int> levels;
  std::string model;
};

// A row for the total and for each parameter of the model, and a column for each cell.
Eigen::MatrixXd design_matrix(const Family& family, const Table& data,
                              std::vector<NamedCell>& parameters) {
  const Model model = parse_model(family.model, data.variable_names());
  const auto cells = static_cast<int>(data.cell_count(VariableSet::first(data.variable_count())));
  std::vector<NamedCell> raised(cells);
  std::vector<int> rows;
  for (int cell = 0; cell < cells; ++cell) {
    VariableSet term;
    for (int variable = 0, rest = cell; rest > 0; rest /= family.levels[variable++]) {
      if (const int level = rest % family.levels[variable]; level > 0) {
        raised[cell][data.variables()[variable].name] = std::to_string(level);
        term.insert(variable);
      }
    }
    if (cell == 0 || model.contains(term)) {
      rows.push_back(cell);
      parameters.push_back(raised[cell]);
    }
  }
  return Eigen::MatrixXd::NullaryExpr(std::ssize(rows), cells, [&](auto row, auto cell) {
    return std::ranges::includes(raised[cell], raised[rows[row]]) ? 1.0 : 0.0;
  });
}

// A positive table exists exactly when every cell is positive at some vertex of the polytope of
// tables. This tries every basis, for each column of sums.
std::vector<bool> proper_by_vertices(const Eigen::MatrixXd& design, const Eigen::MatrixXd& sums) {
  const unsigned all = (1U << static_cast<unsigned>(design.cols())) - 1;
  std::vector<unsigned> reached(sums.cols());
  for (unsigned basis = 0; basis <= all; ++basis) {
    if (std::popcount(basis) != design.rows()) {
      continue;
    }
    std::vector<unsigned> cells;
    for (unsigned rest = basis; rest != 0; rest &= rest - 1) {
      cells.push_back(std::countr_zero(rest));
    }
    const Eigen::PartialPivLU<Eigen::MatrixXd> factor(design(Eigen::all, cells));
    if (!(std::abs(factor.determinant()) > 0.5)) {
      continue;
    }
    const Eigen::MatrixXd vertices = factor.solve(sums);
    for (int trial = 0; trial < sums.cols(); ++trial) {
      const bool is_table = vertices.col(trial).minCoeff() > -1e-9;
      for (int place = 0; is_table && place < design.rows(); ++place) {
        reached[trial] |= vertices(place, trial) > 1e-9 ? 1U << cells[place] : 0;
      }
    }
  }
  std::vector<bool> proper(reached.size());
  for (std::size_t trial = 0; trial < reached.size(); ++trial) {
    proper[trial] = reached[trial] == all;
  }
  return proper;
}

// Whole tables with zeros and negative cells put many cases on the boundary, and beyond it.
TEST(Propriety, AgreesWithEnumeratingVertices) {
  std::mt19937 random(3);
  int subtle = 0;
  for (const Family& family :
       {Family{{2, 2, 2}, "[a,b][b,c][a,c]"}, Family{{2, 3, 2}, "[a,b][b,c][a,c]"},
        Family{{2, 2, 2, 2}, "[a,b][b,c][c,d][a,d]"}, Family{{2, 2, 2, 2}, "(a+b+c+d)^2"}}) {
    const Table data = shaped(family.levels);
    std::vector<NamedCell> parameters;
    const Eigen::MatrixXd design = design_matrix(family, data, parameters);
    Eigen::MatrixXd tables(design.cols(), 200);
    for (double& cell : tables.reshaped()) {
      cell = std::array{-1, 0, 0, 0, 1, 1, 2, 3, 4, 5}.at(random() % 10);
    }
    const Eigen::MatrixXd sums = design * tables;
    const std::vector<bool> proper = proper_by_vertices(design, sums);
    EXPECT_GT(std::ranges::count(proper, true), 10);
    EXPECT_GT(std::ranges::count(proper, false), 10);
    for (int trial = 0; trial < sums.cols(); ++trial) {
      PriorOptions options;
      for (int row = 1; row < sums.rows(); ++row) {
        options.hyperparameters.push_back({parameters[row], sums(row, trial)});
      }
      const std::string reason = refusal(options, sums(0, trial), data);
      ASSERT_EQ(reason.empty(), proper[trial]) << family.model << trial << reason;
      subtle += reason.find("each margin") != std::string::npos ? 1 : 0;
      if (proper[trial]) {
        const auto weights = resolve_prior(options, sums(0, trial), data).table.blocks[0].weights;
        const Eigen::VectorXd table = Eigen::VectorXd::Map(weights.data(), design.cols());
        EXPECT_LT((design * table * sums(0, trial) - sums.col(trial)).norm(), 1e-9);
        // The table of most entropy obeys the model.
        const Eigen::MatrixXd contrasts = design.fullPivLu().kernel();
        EXPECT_LT((contrasts.transpose() * table.array().log().matrix()).norm(), 1e-9);
      }
    }
  }
  EXPECT_GT(subtle, 10);
}

// The first construction of section 3.2, whose s must then pass the check at any alpha.
TEST(Propriety, ChosenParametersGiveProperHyperparameters) {
  const Table data = shaped({2, 2, 2});
  const PriorOptions chosen{.parameters = {{ones("a"), std::numbers::ln2},
                                           {ones("ab"), 3, true},
                                           {ones("bc"), 0.5, true},
                                           {ones("ac"), 5, true}}};
  const std::vector<double> cells{1, 2, 1, 6, 1, 10, 0.5, 15};
  for (const double alpha : {1e-3, 1.0, 1e4}) {
    PriorOptions given;
    for (const auto& parameter : described(chosen, alpha, data, "[a,b][b,c][a,c]").parameters) {
      NamedCell& cell = given.hyperparameters.emplace_back(NamedCell(), parameter.s).of;
      for (const auto& [variable, level] : parameter.levels) {
        cell[data.variables()[variable].name] = std::to_string(level);
      }
    }
    const auto weights = resolve_prior(given, alpha, data).table.blocks[0].weights;
    for (int cell = 0; cell < 8; ++cell) {
      EXPECT_NEAR(weights[cell], cells[cell] / 36.5, 1e-10);
    }
  }
}

}  // namespace
}  // namespace primejump
