#include "population/report.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>

#include "io/csv_cells.hpp"
#include "population/size_prior.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;

std::vector<std::string> names_of_variables(const Population& population) {
  std::vector<std::string> names(population.variables.size());
  std::ranges::transform(population.variables, names.begin(), &Variable::name);
  return names;
}

std::string group_label(const Population& population, const CellPattern& group) {
  Row settings;
  settings.reserve(group.size());
  for (const auto& [number, level] : group) {
    const Variable& variable = population.variables[number];
    settings.push_back(fmt::format("{}={}", variable.name, variable.levels[level]));
  }
  return fmt::to_string(fmt::join(settings, ", "));
}

double log10_of(const SizeQuantile& quantile) { return quantile.log_size / std::numbers::ln10; }
double se_of(const SizeQuantile& quantile) { return quantile.size() * quantile.log_se; }

void add_size(Json& record, const SizePosterior& size) {
  const auto add = [&](const char* suffix, const auto& value_of) {
    record[fmt::format("lower{}", suffix)] = value_of(size.lower);
    record[fmt::format("median{}", suffix)] = value_of(size.median);
    record[fmt::format("upper{}", suffix)] = value_of(size.upper);
  };
  record["observed"] = count_json(size.observed);
  add("", [](const SizeQuantile& quantile) { return count_json(quantile.size()); });
  add("_se", se_of);
  add("_log10", log10_of);
  record["mean"] = or_null(size.mean);
  record["mean_se"] = size.mean ? Json(size.mean_se) : Json();
  record["tail_shape"] = size.tail_shape;
  record["ess"] = size.ess;
}

void add_estimate(Json& record, const Population& population, const SizeEstimate& estimate) {
  add_size(record, estimate.total);
  record["groups"] = Json::array();
  for (const auto& [group, size] : estimate.groups) {
    Json& own = record["groups"].emplace_back();
    for (const auto& [number, level] : group) {
      own["variables"].push_back(population.variables[number].name);
      own["levels"].push_back(population.variables[number].levels[level]);
    }
    add_size(own, size);
  }
  record["histogram"] = estimate.histogram;
}

std::string csv_row(const std::string& scope, const std::string& group, const SizePosterior& size) {
  std::string row = fmt::format("{},{},{}", scope, group, size.observed);
  for (const auto value_of :
       {+[](const SizeQuantile& one) { return one.size(); }, se_of, log10_of}) {
    for (const SizeQuantile& quantile : {size.lower, size.median, size.upper}) {
      row += fmt::format(",{}", number_cell(value_of(quantile)));
    }
  }
  return fmt::format("{},{},{},{}\n", row, number_cell(size.mean),
                     size.mean ? number_cell(size.mean_se) : "", number_cell(size.ess));
}

Row summary_row(const SizePosterior& size, std::string subject) {
  return {with_commas(size.observed),
          size.median.text(),
          fmt::format("{} to {}", size.lower.text(), size.upper.text()),
          fmt::format("{:.1f}%", 100 * size.median.log_se),
          with_commas(std::round(size.ess)),
          std::move(subject)};
}

}  // namespace

double SizeQuantile::size() const { return std::round(std::exp(log_size)); }

std::string SizeQuantile::text() const {
  constexpr double most_written_out = 1e13;
  if (size() < most_written_out) {
    return with_commas(size());
  }
  const double digits = log10_of(*this);
  // So that 9.96 does not become 10.0.
  const double power = std::floor(digits - std::log10(0.995));
  return fmt::format("{:.1f}e+{:.0f}", std::pow(10, digits - power), power);
}

std::string Population::assumption() const {
  const std::string term = format_term(lists, names_of_variables(*this));
  if (options.all_lists_term) {
    return fmt::format(
        "The term that joins all the lists, {}, is allowed and has probability {:.3f}. The data do "
        "not identify it.",
        term, all_lists_probability);
  }
  return fmt::format(
      "This assumes that no term joins all the lists, {}, which the data cannot check.", term);
}

void add_population(Document& document, const std::optional<Population>& population) {
  if (!population) {
    return;
  }
  const std::vector<std::string> names = names_of_variables(*population);
  Json record;
  add_estimate(record, *population, population->average);
  const Population::Bins& bins = population->bins;
  record["bins"] = {{"log10", bins.is_logarithmic}, {"start", bins.start}, {"width", bins.width}};
  record["lists"] = names_json(population->lists, names);
  record["prior"] = setting_of(population->options.prior);
  record["all_lists_term"] = population->options.all_lists_term;
  record["all_lists_probability"] = population->all_lists_probability;
  record["assumption"] = population->assumption();
  record["other_prior"]["prior"] = setting_of(population->other_prior.prior);
  add_size(record["other_prior"], population->other_prior.total);
  record["warnings"] = population->warnings;
  record["models"] = Json::array();
  for (const ModelSize& model : population->models) {
    Json& own = record["models"].emplace_back();
    own["rank"] = model.rank + 1;
    own["generators"] = generators_json(model.model.generators(), names);
    own["probability"] = model.probability;
    add_estimate(own, *population, model.estimate);
  }
  document.add("population", record);
}

std::string population_csv(const Population& population) {
  std::string csv =
      "rank,model,probability,group,observed,lower,median,upper,lower_se,median_se,upper_se,"
      "lower_log10,median_log10,upper_log10,mean,mean_se,ess\n";
  const auto add = [&](const std::string& scope, const SizeEstimate& estimate) {
    csv += csv_row(scope, "all", estimate.total);
    for (const auto& [group, size] : estimate.groups) {
      csv += csv_row(scope, text_cell(group_label(population, group)), size);
    }
  };
  add(",average,1", population.average);
  const std::vector<std::string> names = names_of_variables(population);
  for (const ModelSize& model : population.models) {
    add(fmt::format("{},{},{}", model.rank + 1,
                    text_cell(format_generators(model.model.generators(), names)),
                    model.probability),
        model.estimate);
  }
  return csv;
}

std::string describe_population(const std::optional<Population>& population,
                                std::size_t most_rows) {
  if (!population) {
    return "";
  }
  std::vector<Row> rows{
      {"Observed", "Median", "95% interval", "MC error", "ESS",
       fmt::format("Population size, prior {}", describe(population->options.prior))},
      summary_row(population->average.total, "All cases")};
  const std::vector<GroupSize>& groups = population->average.groups;
  for (const auto& [group, size] : std::span(groups).first(std::min(groups.size(), most_rows))) {
    rows.push_back(summary_row(size, fmt::format("  {}", group_label(*population, group))));
  }
  const std::vector<std::string> names = names_of_variables(*population);
  const std::vector<ModelSize>& models = population->models;
  const bool is_average = models.size() != 1 || models.front().probability < 0.9995;
  for (const ModelSize& model :
       std::span(models).first(is_average ? std::min(models.size(), most_rows) : 0)) {
    rows.push_back(
        summary_row(model.estimate.total,
                    fmt::format("Given {}", format_generators(model.model.generators(), names))));
  }
  return fmt::format("\n{}{}", align_columns(rows, ">>>>><"),
                     wrap(population->assumption(), 2, "  "));
}

std::string describe_gaps(const std::optional<HiddenCases>& hidden) {
  if (!hidden || hidden->missing_values == 0) {
    return "";
  }
  return fmt::format("Integrated out {} in {}, taken to be missing at random.\n",
                     counted(hidden->missing_values, "missing value"),
                     counted(hidden->incomplete_cases, "case"));
}

}  // namespace primejump
