#pragma once

#include <optional>
#include <string>
#include <vector>

#include <primejump/graphs/model.hpp>
#include <primejump/population/population_options.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// A quantile of a number of cases, held as a logarithm because it can exceed any double.
struct SizeQuantile {
  double log_size = 0;
  /// The Monte Carlo error of that, and so about the relative error of the size.
  double log_se = 0;

  /// Whole, or infinite.
  [[nodiscard]] double size() const;
  /// "12,595" or "3.1e+4096"
  [[nodiscard]] std::string text() const;
};

/// The posterior of a number of cases, seen and unseen together. The interval is central, and holds
/// 95%.
struct SizePosterior {
  /// Of a group, only the cases that are known to belong to it.
  double observed = 0;
  SizeQuantile lower{};
  SizeQuantile median{};
  SizeQuantile upper{};
  /// Unset where the tail is heavy, as the mean may then be infinite.
  std::optional<double> mean{};
  double mean_se = 0;
  /// About k, where the chance of more than x unseen cases falls like x^(-1/k).
  double tail_shape = 0;
  double ess = 0;
};

struct GroupSize {
  /// Levels of variables that are not lists.
  CellPattern group;
  SizePosterior size;
};

/// The size under one model, or averaged over all.
struct SizeEstimate {
  SizePosterior total{};
  /// Each level of each covariate, and then their combinations if those are few.
  std::vector<GroupSize> groups{};
  /// The probability of each of Population::bins.
  std::vector<double> histogram{};
};

struct ModelSize {
  /// Its index in Result::models.
  int rank = 0;
  Model model;
  double probability = 0;
  SizeEstimate estimate{};
};

/// The size of a population of which some cases are on no list.
struct Population {
  /// Of equal width, in cases or in their logarithm to base 10. They leave out the far tails.
  struct Bins {
    bool is_logarithmic = false;
    double start = 0;
    double width = 1;
    int count = 0;
  };
  /// What reweighting the draws to another prior gives.
  struct OtherPrior {
    SizePrior prior{};
    SizePosterior total{};
  };

  std::vector<Variable> variables;
  VariableSet lists{};
  PopulationOptions options{};
  /// The posterior probability of the term that joins all the lists.
  double all_lists_probability = 0;
  SizeEstimate average{};
  /// The leading models that have enough draws.
  std::vector<ModelSize> models{};
  Bins bins{};
  OtherPrior other_prior{};
  /// Result::warnings has them too.
  std::vector<std::string> warnings{};

  /// What was assumed about the term that joins all the lists, in a sentence.
  [[nodiscard]] std::string assumption() const;
};

/// A row for the total and for each group, averaged and then by model.
[[nodiscard]] std::string population_csv(const Population& population);
/// The posterior of the total, averaged and under the leading models.
[[nodiscard]] std::string population_svg(const Population& population);

}  // namespace primejump
