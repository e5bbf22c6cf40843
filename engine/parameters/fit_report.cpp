#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/parameters/fit.hpp>

#include "io/csv_cells.hpp"
#include "io/manifest.hpp"
#include "parameters/fitted_cells.hpp"
#include "parameters/parameter_report.hpp"
#include "population/report.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;
using Variables = std::span<const Variable>;

constexpr std::size_t most_rows = 64;
constexpr std::size_t most_residuals = 5;

std::string large_count(double count) {
  return count < 1e15 ? with_commas(count) : fmt::format("{:.3g}", count);
}

std::string describe_statistics(const ModelFit& model) {
  const GoodnessOfFit& fit = model.fit;
  std::string text;
  if (!std::isnan(fit.deviance)) {
    text = fmt::format(
        "Deviance {:.2f} on {} degrees of freedom{}{}\n", fit.deviance, large_count(fit.df),
        fit.p_value ? fmt::format(" (p = {:.3g})", *fit.p_value) : "",
        std::isnan(fit.pearson) ? "" : fmt::format("; Pearson's X2 {:.6g}", fit.pearson));
  }
  std::ranges::for_each(model.notes, [&](const std::string& note) { text += wrap(note, 3); });
  if (!fit.mle_exists) {
    text += "The maximum-likelihood estimate does not exist, so these are its limits.\n";
  }
  if (fit.p_value && !std::isnan(fit.pearson) && is_sparse(fit, model.table.cells)) {
    text += "The table is sparse: trust the predictive check, and not the chi-square p-value.\n";
  }
  return text;
}

std::string describe_check(const FittedMargin& margin, const std::string& subject) {
  if (!margin.check) {
    return "";
  }
  return wrap(
      fmt::format("Posterior predictive p = {:.3f} (deviance {:.1f}, replicated {:.1f}) for {}",
                  margin.check->p_value, margin.check->observed, margin.check->replicated, subject),
      1);
}

std::string describe_cells(Variables variables, const FittedMargin& margin,
                           std::span<const FittedCell> cells, const char* heading) {
  std::vector<Row> rows{
      {"Observed", "Expected", "Residual", "Probability", "95% interval", heading}};
  for (const FittedCell& cell : cells) {
    rows.push_back(
        {with_commas(cell.observed), fmt::format("{:.1f}", cell.expected),
         fmt::format("{:.2f}", cell.deviance_residual),
         fmt::format("{:#.3g}", cell.probability.mean),
         fmt::format("{:#.3g} to {:#.3g}", cell.probability.lower, cell.probability.upper),
         cell_label(variables, margin.variables, cell.levels)});
    if (std::isnan(cell.observed)) {
      std::fill_n(rows.back().begin(), 3, "-");
    }
  }
  return fmt::format("\n{}", align_columns(rows, ">>>>><", 2 * screen_width));
}

std::string describe_precision(const ModelFit& fit) {
  const ParameterTable& table = fit.parameters;
  const std::string draws = counted(static_cast<double>(table.draws.size()), "draw");
  if (fit.hides_cases) {
    return fmt::format("From {}; each parameter has at least {:.0f} effective ones.\n", draws,
                       std::ranges::min(table.parameters, {}, &Contrast::ess).ess);
  }
  if (fit.model.is_decomposable()) {
    return fmt::format("Means and SDs are exact; intervals come from {}, all independent.\n",
                       draws);
  }
  return fmt::format(
      "From {} by Bayesian IPF; each parameter has at least {:.0f} effective ones.\n", draws,
      std::ranges::min(table.parameters, {}, &Contrast::ess).ess);
}

Json check_json(const std::optional<PredictiveCheck>& check) {
  return check ? Json{{"p_value", check->p_value},
                      {"observed_deviance", check->observed},
                      {"replicated_deviance", check->replicated},
                      {"replications", check->replications}}
               : Json();
}

Json cell_json(Variables variables, const FittedMargin& margin, const FittedCell& cell) {
  Json record;
  record["levels"] = levels_json(variables, margin.variables, cell.levels);
  record["observed"] = count_json(cell.observed);
  record["expected"] = cell.expected;
  record["pearson_residual"] = cell.pearson_residual;
  record["deviance_residual"] = cell.deviance_residual;
  add_marginal(record["probability"], cell.probability);
  return record;
}

constexpr std::string_view cell_heading =
    "observed,expected,pearson_residual,deviance_residual,probability,sd,lower,median,upper\n";

std::string cell_numbers(const FittedCell& cell) {
  const Marginal& own = cell.probability;
  return fmt::format("{},{},{},{},{},{},{},{},{}\n", number_cell(cell.observed),
                     number_cell(cell.expected), number_cell(cell.pearson_residual),
                     number_cell(cell.deviance_residual), own.mean, own.sd, own.lower, own.median,
                     own.upper);
}

std::string cells_csv(const ModelFit& fit) {
  const Variables variables = fit.parameters.variables;
  std::string csv;
  for (const Variable& variable : variables) {
    csv += text_cell(variable.name) + ',';
  }
  csv += cell_heading;
  for (const FittedCell& cell : fit.table.cells) {
    for (std::size_t variable = 0; variable < variables.size(); ++variable) {
      csv += label_cell(variables[variable].levels[cell.levels[variable]]) + ',';
    }
    csv += cell_numbers(cell);
  }
  return csv;
}

std::string margins_csv(const ModelFit& fit, Names names) {
  std::string csv = fmt::format("margin,levels,{}", cell_heading);
  for (const FittedMargin& margin : fit.margins) {
    for (const FittedCell& cell : margin.cells) {
      csv += fmt::format(
          "{},{},{}", text_cell(format_term(margin.variables, names)),
          text_cell(cell_label(fit.parameters.variables, margin.variables, cell.levels)),
          cell_numbers(cell));
    }
  }
  return csv;
}

}  // namespace

std::string ModelFit::summary() const {
  const Variables variables = parameters.variables;
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), &Variable::name);
  std::string text =
      wrap(fmt::format("Model {}, with {}", format_generators(model.generators(), names),
                       counted(fit.parameter_count, "parameter")),
           4);
  text += describe_statistics(*this) + describe_check(table, "the whole table");
  for (const FittedMargin& margin : margins) {
    text += describe_check(margin, format_term(margin.variables, names));
  }
  text += describe_population(population, most_rows) + '\n';
  text += wrap(fmt::format("Baseline: {}",
                           cell_label(variables, table.variables, std::vector<int>(names.size()))),
               3);
  text += describe_precision(*this) + '\n' + describe_parameters(parameters, most_rows);
  if (!parameters.odds_ratios.empty()) {
    text += '\n';
    text += describe_odds_ratios(parameters, most_rows);
    text +=
        "  Each holds all other variables fixed: at the levels shown, and the rest at any level.\n";
  }
  if (fit.df > 0 && !std::isnan(fit.pearson)) {
    std::vector<FittedCell> worst(std::min(table.cells.size(), most_residuals));
    const auto size = [](const FittedCell& cell) { return -std::abs(cell.deviance_residual); };
    std::ranges::partial_sort_copy(table.cells, worst, {}, size, size);
    text += describe_cells(variables, table, worst, "Cells with the largest residuals");
  }
  for (const FittedMargin& margin : margins) {
    if (margin.is_requested) {
      text += describe_cells(variables, margin, margin.cells, "Margin");
    }
  }
  return text;
}

std::string to_json(const Table& table, const ModelFit& fit) {
  const std::vector<std::string> names = table.variable_names();
  const Variables variables = fit.parameters.variables;
  Document document = document_about(table);
  Json model;
  model["generators"] = generators_json(fit.model.generators(), names);
  model["decomposable"] = fit.model.is_decomposable();
  document.add("model", model);
  document.add("warnings", fit.warnings);
  document.add("fit", {{"deviance", fit.fit.deviance},
                       {"df", count_json(fit.fit.df)},
                       {"p_value", or_null(fit.fit.p_value)},
                       {"pearson", fit.fit.pearson},
                       {"parameter_count", fit.fit.parameter_count},
                       {"mle_exists", fit.fit.mle_exists},
                       {"predictive_check", check_json(fit.table.check)}});
  document.add("notes", fit.notes);
  add_population(document, fit.population);
  add_parameters(document, fit.parameters, Averaged::no);
  document.add_records("cells", fit.table.cells, [&](const FittedCell& cell) {
    return cell_json(variables, fit.table, cell);
  });
  document.add("unlisted_cells", count_json(fit.table.unlisted_cells));
  document.add_records("margins", fit.margins, [&](const FittedMargin& margin) {
    Json record;
    record["variables"] = names_json(margin.variables, names);
    record["predictive_check"] = check_json(margin.check);
    for (const FittedCell& cell : margin.cells) {
      record["cells"].push_back(cell_json(variables, margin, cell));
    }
    return record;
  });
  return document.finish();
}

OutputFiles::Saved save(const Analysis& analysis, const ModelFit& fit,
                        const std::filesystem::path& directory, OutputFiles::Overwrite overwrite) {
  const std::vector<std::string> names = analysis.table().variable_names();
  const ParameterTable& table = fit.parameters;
  std::vector<std::string> file_names{"parameters.csv", "odds_ratios.csv",     "cells.csv",
                                      "margins.csv",    "parameter_draws.csv", "fit.json"};
  if (fit.population) {
    file_names.insert(file_names.begin(), {"population.csv", "population.svg"});
  }
  const OutputFiles files(directory, std::move(file_names),
                          checksum(analysis_fingerprint(analysis.config(), analysis.table()) +
                                   format_generators(fit.model.generators(), names)),
                          overwrite);
  std::vector contents{contrasts_csv(table.variables, table.parameters, Averaged::no),
                       contrasts_csv(table.variables, table.odds_ratios, Averaged::no),
                       cells_csv(fit),
                       margins_csv(fit, names),
                       parameter_draws_csv(table, Averaged::no),
                       to_json(analysis.table(), fit)};
  if (fit.population) {
    contents.insert(contents.begin(),
                    {population_csv(*fit.population), population_svg(*fit.population)});
  }
  return files.save(contents, false);
}

}  // namespace primejump
