#include <primejump/prior/prior_report.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>

#include "prior/cells.hpp"
#include "prior/prior_json.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t most_rows = 100;

std::string figure(std::optional<double> number) {
  if (!number) {
    return "-";
  }
  return std::isinf(*number) ? "infinite" : fmt::format("{:.4g}", *number);
}

// A vague prior's quantiles are finite, but far beyond a double.
std::string exponential(double value) {
  return std::abs(value) < 200 ? figure(std::exp(value))
                               : fmt::format("10^{:.0f}", value / std::numbers::ln10);
}

std::string section(std::string_view title, std::vector<Row> rows, std::string_view alignment) {
  const std::size_t hidden = rows.size() - std::min(rows.size(), most_rows + 1);
  rows.resize(rows.size() - hidden);
  return fmt::format(
      "\n{}\n{}{}", title, align_columns(rows, alignment, unlimited),
      hidden == 0 ? "" : fmt::format("  and {} more, which --json lists\n", with_commas(hidden)));
}

std::string describe_statements(const ResolvedPrior& prior) {
  if (prior.statements.empty()) {
    return "";
  }
  std::vector<Row> rows{{"Wanted", "Prior", "Below", "Above", "The probability that"}};
  for (const CheckedStatement& statement : prior.statements) {
    rows.push_back({fmt::format("{:.4f}", statement.wanted),
                    fmt::format("{:.4f}", statement.probability),
                    fmt::format("{:.4f}", statement.below), fmt::format("{:.4f}", statement.above),
                    statement.text});
  }
  return section("Statements", std::move(rows), ">>>><") +
         wrap(fmt::format("The weight of {:.4g} cases applies to every variable: it also draws the "
                          "effects that no statement mentions towards none.",
                          prior.used.alpha),
              2, "  ");
}

std::string describe_parameters(const Table& table, const PriorDescription& description) {
  std::vector<Row> values{{"s", "Mean", "Variance", "2.5%", "Median", "97.5%", "Parameter"}};
  std::vector<Row> ratios{{"Mean", "Variance", "2.5%", "Median", "97.5%", "Of"}};
  const std::vector<int> levels = levels_of(table);
  for (const PriorParameter& parameter : description.parameters) {
    const std::string label = fmt::format(
        "{}{}{}{}", format_cell(parameter.levels, table),
        parameter.conditional_on.empty() ? "" : " given ",
        shorten(format_cell(pattern_of(0, parameter.conditional_on, levels), table), 50),
        parameter.value && !parameter.is_exact ? " (simulated)" : "");
    if (!parameter.value) {
      values.push_back({figure(parameter.s), "-", "-", "-", "-", "-", label});
      continue;
    }
    const Marginal& value = *parameter.value;
    values.push_back({figure(parameter.s), figure(value.mean), figure(value.sd * value.sd),
                      figure(value.lower), figure(value.median), figure(value.upper), label});
    ratios.push_back({figure(parameter.odds_ratio_mean), figure(parameter.odds_ratio_variance),
                      exponential(value.lower), exponential(value.median), exponential(value.upper),
                      label});
  }
  return section("Hyperparameters s, and the prior of the log-linear parameters", std::move(values),
                 ">>>>>><") +
         section("Their exponentials: odds and odds ratios", std::move(ratios), ">>>>><");
}

std::string describe_hyper_dirichlet(const Table& table, const HyperDirichlet& law) {
  const std::vector<int> levels = levels_of(table);
  const std::vector<std::string> names = table.variable_names();
  std::vector<Row> rows{{"Margin", "Count", "Cell"}};
  for (const auto* margins : {&law.cliques, &law.separators}) {
    for (const auto& [variables, counts] : *margins) {
      const std::string name =
          fmt::format("{} {}", margins == &law.cliques ? "clique" : "separator",
                      shorten(format_term(variables, names), 40));
      if (const auto [least, most] = std::ranges::minmax(counts); most <= least * (1 + 1e-12)) {
        rows.push_back({name, figure(least), fmt::format("each of {}", counts.size())});
        continue;
      }
      for (int cell = 0; cell < std::ssize(counts); ++cell) {
        rows.push_back({cell == 0 ? name : "", figure(counts[cell]),
                        format_cell(pattern_of(cell, variables, levels), table)});
      }
    }
  }
  return section("The same prior as a hyper-Dirichlet", std::move(rows), "<><");
}

Json cell_json(const CellPattern& cell, const Table& table) {
  Json record{{"variables", Json::array()}, {"levels", Json::array()}};
  for (const auto& [variable, level] : cell) {
    record["variables"].push_back(table.variables()[variable].name);
    record["levels"].push_back(table.variables()[variable].levels[level]);
  }
  return record;
}

Json moment_json(std::optional<double> moment) {
  return moment && std::isinf(*moment) ? Json("infinite") : or_null(moment);
}

Json parameter_json(const PriorParameter& parameter, const Table& table,
                    std::span<const int> levels) {
  Json record = cell_json(parameter.levels, table);
  record["conditional_on"] = cell_json(pattern_of(0, parameter.conditional_on, levels), table);
  record["s"] = parameter.s;
  if (const auto& value = parameter.value) {
    record.update({{"exact", parameter.is_exact},
                   {"mean", value->mean},
                   {"mean_se", value->mean_se},
                   {"variance", value->sd * value->sd},
                   {"sd", value->sd},
                   {"lower", value->lower},
                   {"median", value->median},
                   {"upper", value->upper}});
    record["odds_ratio"] = {{"mean", moment_json(parameter.odds_ratio_mean)},
                            {"variance", moment_json(parameter.odds_ratio_variance)},
                            {"lower", odds_ratio(value->lower)},
                            {"median", odds_ratio(value->median)},
                            {"upper", odds_ratio(value->upper)}};
  }
  return record;
}

Json margins_json(const std::vector<DirichletMargin>& margins, Names names) {
  Json list = Json::array();
  for (const auto& [variables, counts] : margins) {
    list.push_back({{"variables", names_json(variables, names)}, {"counts", counts}});
  }
  return list;
}

}  // namespace

std::string describe(const Table& table, const PriorDescription& description) {
  const std::vector<std::string> names = table.variable_names();
  return fmt::format(
      "{}{}\n{}{}{}", wrap(description.prior.used.describe(names), 4),
      describe_statements(description.prior),
      wrap(
          fmt::format("In the model {}{}", format_generators(description.model.generators(), names),
                      description.model.order() < 2 ? " (--model chooses another)" : ""),
          4),
      describe_parameters(table, description),
      description.hyper_dirichlet ? describe_hyper_dirichlet(table, *description.hyper_dirichlet)
                                  : "");
}

std::string to_json(const Table& table, const PriorDescription& description) {
  const std::vector<std::string> names = table.variable_names();
  const std::vector<int> levels = levels_of(table);
  Document document = document_about(table);
  document.add("prior", prior_json(description.prior.used, names));
  document.add_records("statements", description.prior.statements, [](const auto& statement) {
    return Json{{"statement", statement.text},
                {"wanted", statement.wanted},
                {"probability", statement.probability},
                {"below", statement.below},
                {"above", statement.above}};
  });
  document.add("model", {{"generators", generators_json(description.model.generators(), names)}});
  document.add_records("parameters", description.parameters, [&](const PriorParameter& parameter) {
    return parameter_json(parameter, table, levels);
  });
  if (const auto& law = description.hyper_dirichlet) {
    document.add("hyper_dirichlet", {{"cliques", margins_json(law->cliques, names)},
                                     {"separators", margins_json(law->separators, names)}});
  }
  document.add("warnings", description.warnings);
  document.add("interrupted", description.interrupted);
  return document.finish();
}

}  // namespace primejump
