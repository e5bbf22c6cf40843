#include <primejump/geometry/geometry.hpp>

#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <Eigen/LU>

#include <primejump/error.hpp>
#include <primejump/graphs/decomposition.hpp>
#include <primejump/samplers/log_math.hpp>

namespace primejump {
namespace {

using Values = std::vector<double>;
using Coordinates = Values (Geometry::*)(std::span<const double>) const;
using testing::DoubleNear;
using testing::Pointwise;

VariableSet letters(const std::string& word) {
  VariableSet set;
  for (const char letter : word) {
    set.insert(letter - 'a');
  }
  return set;
}

Model model_of(int variable_count, const std::string& words) {
  std::vector<VariableSet> terms;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    terms.push_back(letters(word));
  }
  return Model(variable_count, terms);
}

Geometry binary(int variable_count, const std::string& words) {
  return {model_of(variable_count, words), std::vector(variable_count, 2)};
}

Geometry cycle() { return binary(4, "ab bc cd da"); }
// For a, b, c, d, ab, ad, bc and cd.
Values cycle_point() { return {.1, .2, .3, .4, .5, -.8, -.6, .7}; }

Values random_values(std::size_t count, double lowest, double highest, std::mt19937& random) {
  Values values(count);
  for (double& value : values) {
    value = std::uniform_real_distribution(lowest, highest)(random);
  }
  return values;
}

Geometry random_geometry(std::mt19937& random) {
  std::vector<int> levels(2 + (random() % 4));
  for (int& count : levels) {
    count = random() % 3 == 0 ? 3 : 2;
  }
  std::vector<VariableSet> terms(random() % 8);
  for (VariableSet& term : terms) {
    for (auto draws = 2 + (random() % 2); draws > 0; --draws) {
      term.insert(static_cast<int>(random() % levels.size()));
    }
  }
  return {Model(static_cast<int>(levels.size()), terms), levels};
}

double differenced_determinant(const Geometry& geometry, Coordinates map, const Values& theta) {
  constexpr double step = 1e-5;
  Eigen::MatrixXd slopes(theta.size(), theta.size());
  for (int column = 0; column < slopes.cols(); ++column) {
    Values moved = theta;
    moved[column] += step;
    const Values above = (geometry.*map)(moved);
    moved[column] -= 2 * step;
    const Values below = (geometry.*map)(moved);
    for (int row = 0; row < slopes.rows(); ++row) {
      slopes(row, column) = (above[row] - below[row]) / (2 * step);
    }
  }
  return slopes.determinant();
}

int level_in(const Geometry& geometry, int cell, int variable) {
  for (int before = 0; before < variable; ++before) {
    cell /= geometry.levels()[before];
  }
  return cell % geometry.levels()[variable];
}

Values margin_of(const Geometry& geometry, const Values& cells, const VariableSet& variables) {
  Values margin;
  for (int cell = 0; cell < geometry.cell_count(); ++cell) {
    std::size_t index = 0;
    for (const int variable : variables) {
      index = (index * geometry.levels()[variable]) + level_in(geometry, cell, variable);
    }
    margin.resize(std::max(margin.size(), index + 1));
    margin[index] += cells[cell];
  }
  return margin;
}

TEST(Geometry, HasASumOfParametersOverAllSubsetsOfGenerators) {
  EXPECT_EQ(Geometry(model_of(3, "ab bc"), {3, 2, 4}).parameters().size(), 2 + 1 + 3 + 2 + 3);
  EXPECT_EQ(binary(5, "abc bcd cde").parameters().size(), 15);
}

TEST(Geometry, CellsOfTheFourCycle) {
  const Values cells = cycle().cell_probabilities(cycle_point());
  EXPECT_NEAR(cells.front(), 0.03635475437, 1e-11);
  EXPECT_NEAR(cells.back(), 0.08090899380, 1e-11);
  // The paper leaves out cells ac and bd, and has theta_ab for theta_bc.
  const double printed = (1 / cells.front()) - std::exp(.1 + .3) - std::exp(.2 + .4) -
                         std::exp(.2 + .3 - .6) + std::exp(.2 + .3 + .5);
  EXPECT_NEAR(1 / printed, 0.03845234013, 1e-11);
}

TEST(Geometry, CellsMatchTheDesignMatrixAndGiveTheParametersBack) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Geometry geometry = random_geometry(random);
    const Values theta = random_values(geometry.parameters().size(), -2, 2, random);
    const Values cells = geometry.cell_probabilities(theta);
    EXPECT_NEAR(std::accumulate(cells.begin(), cells.end(), 0.0), 1, 1e-12);
    for (int cell = 0; cell < geometry.cell_count(); ++cell) {
      double sum = 0;
      for (int index = 0; const Geometry::Parameter& parameter : geometry.parameters()) {
        std::vector<int> levels;
        for (const int variable : parameter.term) {
          levels.push_back(level_in(geometry, cell, variable));
        }
        sum += levels == parameter.levels ? theta[index] : 0;
        ++index;
      }
      EXPECT_NEAR(std::log(cells[cell] / cells.front()), sum, 1e-11);
    }
    EXPECT_THAT(geometry.parameters_of(cells), Pointwise(DoubleNear(1e-10), theta));
  }
}

TEST(Chi, IsNotDecidedByDecomposability) {
  const Model square = cycle().model();
  for (const char* connected : {"a", "ab", "bc", "abc", "bcd"}) {
    EXPECT_EQ(chi(square, letters(connected)), 1);
  }
  EXPECT_EQ(chi(square, {}), 0);
  EXPECT_EQ(chi(square, letters("ac")), 2);
  EXPECT_EQ(chi(square, letters("bd")), 2);
  EXPECT_EQ(chi(square, letters("abcd")), 0);
  const Model wheel = model_of(5, "abe bce cde dae");
  EXPECT_FALSE(wheel.is_decomposable());
  EXPECT_EQ(chi(wheel, letters("abcde")), 1);
  EXPECT_EQ(chi(model_of(6, "abe bce cde dae abf bcf cdf daf"), letters("abcdef")), 2);
}

TEST(Jacobian, KnownValuesOfK) {
  EXPECT_NEAR(cycle().jacobian(cycle_point()).k, -0.08840256954, 1e-11);
  const Model triangle = model_of(3, "ab bc ca");
  EXPECT_NEAR(Geometry(triangle, {2, 2, 2}).jacobian(Values(6, 0.1)).k, 2.8221188004, 1e-10);
  EXPECT_NEAR(Geometry(triangle, {3, 3, 3}).jacobian(Values(18, 0.1)).k, 15.5769504031, 1e-10);
}

TEST(Jacobian, KeepsItsDigitsWhereTheBaselineIsRare) {
  const Jacobian saturated = binary(1, "a").jacobian(Values{800});
  EXPECT_EQ(saturated.k, 1);
  EXPECT_NEAR(saturated.log_absolute_determinant, -800, 1e-9);
  EXPECT_NEAR(binary(2, "").jacobian(Values{500, 500}).log_absolute_determinant, -1000, 1e-9);
}

TEST(Jacobian, MatchesFiniteDifferences) {
  std::mt19937 random(2);
  std::set<std::pair<bool, bool>> kinds;
  for (int trial = 0; trial < 100; ++trial) {
    const Geometry geometry = random_geometry(random);
    const Values theta = random_values(geometry.parameters().size(), -1, 1, random);
    const Jacobian found = geometry.jacobian(theta);
    const double expected = differenced_determinant(geometry, &Geometry::free_probabilities, theta);
    EXPECT_NEAR(std::copysign(std::exp(found.log_absolute_determinant), found.k) / expected, 1,
                1e-5);
    const Values free = geometry.free_probabilities(theta);
    const double product = std::accumulate(free.begin(), free.end(), found.k, std::multiplies{});
    EXPECT_NEAR(geometry.cell_probabilities(theta).front() * product / expected, 1, 1e-5);
    kinds.emplace(found.k > 0, geometry.model().is_decomposable());
  }
  EXPECT_EQ(kinds.size(), 4);
}

Values logits(double first, double second) {
  return {std::log(first / (1 - first)), std::log(second / (1 - second))};
}

TEST(InducedPrior, FreeProbabilitiesHaveTwoPreimagesWhoseSharesAddUp) {
  const InducedPrior prior(binary(2, ""), Values(4, 0.5));
  double density = 0;
  for (const auto& [theta, k] :
       {std::pair(logits(.2, .3), 25.0 / 28), {logits(.7, .8), -25.0 / 3}}) {
    EXPECT_THAT(prior.geometry().free_probabilities(theta),
                Pointwise(DoubleNear(1e-14), Values{.14, .24}));
    EXPECT_NEAR(prior.geometry().jacobian(theta).k, k, 1e-12);
    density += std::exp(prior.log_free_density_share(theta));
  }
  // This prior makes the two success probabilities uniform, so the density is a ratio of areas.
  constexpr int steps = 3000;
  constexpr double side = 0.01;
  int inside = 0;
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      const double a = (row + 0.5) / steps;
      const double b = (column + 0.5) / steps;
      inside +=
          std::max(std::abs((a * (1 - b)) - .14), std::abs((b * (1 - a)) - .24)) < side / 2 ? 1 : 0;
    }
  }
  EXPECT_NEAR(density, inside / std::pow(steps * side, 2), 0.05);
}

TEST(InducedPrior, ExponentsOfTheFourCycle) {
  // 1, 2, 3, ..., with d changing fastest.
  const Values ramp{1, 9, 5, 13, 3, 11, 7, 15, 2, 10, 6, 14, 4, 12, 8, 16};
  const InducedPrior prior(cycle(), ramp, {.draws = 5000});
  EXPECT_LT(prior.log_constant_se(), 0.01);
  EXPECT_NEAR(prior.log_constant(), -358.5119985655, 4 * prior.log_constant_se());
  const auto s = [&](const char* term) { return margin_of(cycle(), ramp, letters(term)).back(); };
  const Values weights = prior.free_weights();
  EXPECT_EQ(weights.front(),
            136 - s("a") - s("b") - s("c") - s("d") + s("ab") + s("bc") + s("cd") + s("da"));
  EXPECT_EQ(weights[1], s("a") - s("ab") - s("da"));
  EXPECT_EQ(weights.back(), s("cd"));

  const Values theta = cycle_point();
  double expected = ((weights.front() - 1) * std::log(0.03635475437)) - std::log(0.08840256954);
  for (int index = 1; const double probability : cycle().free_probabilities(theta)) {
    expected += (weights[index++] - 1) * std::log(probability);
  }
  EXPECT_NEAR(prior.log_free_density_share(theta), expected - prior.log_constant(), 1e-7);
}

void expect_hyper_dirichlet(const Geometry& geometry, std::mt19937& random) {
  const Values table = random_values(geometry.cell_count(), 0.05, 3, random);
  const Values theta = random_values(geometry.parameters().size(), -1, 1, random);
  const Values cells = geometry.cell_probabilities(theta);
  double log_dirichlets = 0;
  double log_cells = 0;
  const auto add = [&](const VariableSet& variables, int sign) {
    const Values weights = margin_of(geometry, table, variables);
    log_dirichlets += sign * log_gamma(std::accumulate(weights.begin(), weights.end(), 0.0));
    for (int cell = 0; const double probability : margin_of(geometry, cells, variables)) {
      const double weight = weights[cell++];
      log_dirichlets += sign * (((weight - 1) * std::log(probability)) - log_gamma(weight));
      log_cells += sign * std::log(probability);
    }
  };
  const Decomposition parts = decompose(geometry.model());
  for (const Component& clique : parts.components) {
    add(clique.variables, 1);
  }
  for (const VariableSet& separator : parts.separators) {
    add(separator, -1);
  }
  const InducedPrior prior(geometry, table);
  EXPECT_EQ(prior.log_constant_se(), 0);
  EXPECT_NEAR(prior.log_hyper_dirichlet_density(theta), log_dirichlets, 1e-8);
  // The slopes of the marginal probabilities are the covariances of the sufficient statistics.
  EXPECT_NEAR(std::log(differenced_determinant(geometry, &Geometry::marginal_probabilities, theta)),
              log_cells, 1e-5);
}

TEST(InducedPrior, IsHyperDirichletOnADecomposableModel) {
  std::mt19937 random(3);
  expect_hyper_dirichlet(binary(3, "ab bc"), random);
  expect_hyper_dirichlet(binary(5, "abc bcd cde"), random);
  for (int trial = 0; trial < 40; ++trial) {
    if (const Geometry geometry = random_geometry(random); geometry.model().is_decomposable()) {
      expect_hyper_dirichlet(geometry, random);
    }
  }
}

TEST(InducedPrior, RefusesWhatItCannotDo) {
  EXPECT_THROW(Geometry(Model(2), {2}), InputError);
  EXPECT_THROW(Geometry(Model(2), {2, 1}), InputError);
  EXPECT_THROW(binary(40, ""), InputError);
  EXPECT_THROW(static_cast<void>(cycle().jacobian(Values(7))), InputError);
  EXPECT_THROW(static_cast<void>(cycle().jacobian(Values(8, HUGE_VAL))), InputError);
  EXPECT_THROW(InducedPrior(cycle(), Values(16)), InputError);
  EXPECT_THROW(InducedPrior({model_of(3, "ab bc ca"), {9, 9, 9}}, Values(729, 1)), InputError);
  const InducedPrior triangle(binary(3, "ab bc ca"), Values(8, 0.125));
  EXPECT_NEAR(triangle.log_constant(), 12.2028511890, 1e-8);
  EXPECT_THROW(static_cast<void>(triangle.log_hyper_dirichlet_density(Values(6))), InputError);
  EXPECT_THROW(static_cast<void>(triangle.log_poisson_constant(0)), InputError);
}

}  // namespace
}  // namespace primejump
