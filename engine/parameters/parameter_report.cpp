#include "parameters/parameter_report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/parameters/average.hpp>

#include "io/csv_cells.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;

std::vector<std::string> names_of(std::span<const Variable> variables) {
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), &Variable::name);
  return names;
}

std::string label(std::span<const Variable> variables, const Contrast& contrast) {
  return cell_label(variables, contrast.variables, contrast.levels);
}

std::string condition_label(std::span<const Variable> variables, const Contrast& contrast) {
  VariableSet others;
  std::vector<int> levels;
  for (const auto& [variable, level] : contrast.conditional_on) {
    others.insert(variable);
    levels.push_back(level);
  }
  return cell_label(variables, others, levels);
}

std::string full_label(std::span<const Variable> variables, const Contrast& contrast) {
  return contrast.conditional_on.empty() ? label(variables, contrast)
                                         : fmt::format("{}  at {}", label(variables, contrast),
                                                       condition_label(variables, contrast));
}

void add_odds_ratio(Json& record, const Marginal& logarithm) {
  record["median"] = odds_ratio(logarithm.median);
  record["lower"] = odds_ratio(logarithm.lower);
  record["upper"] = odds_ratio(logarithm.upper);
  record["log_mean"] = logarithm.mean;
  record["log_sd"] = logarithm.sd;
}

std::string marginal_cells(const Marginal& marginal, bool is_odds_ratio) {
  const std::string cells =
      fmt::format("{},{},{},{},{},{}", marginal.mean, marginal.sd, marginal.lower, marginal.median,
                  marginal.upper, marginal.mean_se);
  return is_odds_ratio ? fmt::format("{},{},{},{}", cells, odds_ratio(marginal.median),
                                     odds_ratio(marginal.lower), odds_ratio(marginal.upper))
                       : cells + ",,,";
}

std::string ratio_text(double log_ratio) {
  const double ratio = odds_ratio(log_ratio);
  return ratio >= 100 && ratio < 1e6 ? fmt::format("{:.0f}", ratio) : fmt::format("{:#.3g}", ratio);
}

std::string interval_text(const Marginal& logarithm) {
  return fmt::format("{} to {}", ratio_text(logarithm.lower), ratio_text(logarithm.upper));
}

std::string with_rest(const std::vector<Row>& rows, std::string_view alignment, std::size_t all) {
  const std::string text = align_columns(rows, alignment);
  return all < rows.size()
             ? text
             : fmt::format("{}  ... and {} more; --json and --out give them all\n", text,
                           with_commas(static_cast<double>(all + 1 - rows.size())));
}

}  // namespace

std::string cell_label(std::span<const Variable> all, const VariableSet& variables,
                       std::span<const int> levels) {
  std::string text;
  for (std::size_t place = 0; const int variable : variables) {
    fmt::format_to(std::back_inserter(text), "{}{}={}", place == 0 ? "" : ", ", all[variable].name,
                   all[variable].levels[levels[place]]);
    ++place;
  }
  return text;
}

Json levels_json(std::span<const Variable> all, const VariableSet& variables,
                 std::span<const int> levels) {
  Json list = Json::array();
  for (const int variable : variables) {
    list.push_back(all[variable].levels[levels[list.size()]]);
  }
  return list;
}

void add_marginal(Json& record, const Marginal& marginal) {
  record["mean"] = marginal.mean;
  record["sd"] = marginal.sd;
  record["lower"] = marginal.lower;
  record["median"] = marginal.median;
  record["upper"] = marginal.upper;
  record["mean_se"] = marginal.mean_se;
}

void add_parameters(Document& document, const ParameterTable& table, Averaged averaged) {
  const std::vector<std::string> names = names_of(table.variables);
  Json baseline = Json::object();
  for (const Variable& variable : table.variables) {
    baseline[variable.name] = variable.levels.front();
  }
  document.add("baseline", baseline);
  const auto with = [&](void (*add)(Json&, const Marginal&)) {
    return [&, add](const Contrast& contrast) {
      Json record;
      record["variables"] = names_json(contrast.variables, names);
      record["levels"] = levels_json(table.variables, contrast.variables, contrast.levels);
      Json& others = record["conditional_on"] = Json::object();
      for (const auto& [variable, level] : contrast.conditional_on) {
        others[names[variable]] = table.variables[variable].levels[level];
      }
      add(record, contrast.overall);
      record["ess"] = std::round(contrast.ess);
      if (averaged == Averaged::yes) {
        record["probability"] = contrast.probability;
        add(record["given_inclusion"], contrast.given_inclusion);
      }
      return record;
    };
  };
  document.add_records("parameters", table.parameters, with(add_marginal));
  document.add("unlisted_parameters", table.unlisted_parameters);
  document.add("parameter_draws", table.draws.size());
  document.add_records("odds_ratios", table.odds_ratios, with(add_odds_ratio));
}

void add_averages(Document& document, const Result& result) {
  document.add_records("unlisted_sample", sample_unlisted(result), [&](const WeightedModel& drawn) {
    Json record;
    record["generators"] = generators_json(drawn.model.generators(), result.variable_names);
    record["probability"] = drawn.weight;
    return record;
  });
  if (result.parameters) {
    add_parameters(document, *result.parameters, Averaged::yes);
  }
}

std::string contrasts_csv(std::span<const Variable> variables, std::span<const Contrast> contrasts,
                          Averaged averaged) {
  constexpr std::array columns{"mean",
                               "sd",
                               "lower",
                               "median",
                               "upper",
                               "mean_se",
                               "odds_ratio",
                               "odds_ratio_lower",
                               "odds_ratio_upper"};
  const std::vector<std::string> names = names_of(variables);
  std::string csv = fmt::format("order,term,levels,conditional_on,{},ess", fmt::join(columns, ","));
  csv += averaged == Averaged::yes
             ? fmt::format(",probability,included_{}\n", fmt::join(columns, ",included_"))
             : "\n";
  for (const Contrast& contrast : contrasts) {
    const int order = contrast.variables.size();
    csv += fmt::format(
        "{},{},{},{},{},{:.0f}", order, text_cell(format_term(contrast.variables, names)),
        text_cell(label(variables, contrast)), text_cell(condition_label(variables, contrast)),
        marginal_cells(contrast.overall, contrast.is_odds_ratio), contrast.ess);
    csv += averaged == Averaged::yes
               ? fmt::format(",{},{}\n", contrast.probability,
                             marginal_cells(contrast.given_inclusion, contrast.is_odds_ratio))
               : "\n";
  }
  return csv;
}

std::string parameter_draws_csv(const ParameterTable& table, Averaged averaged) {
  std::string csv = ".chain,.iteration,.draw";
  for (const int index : table.drawn) {
    csv += ',';
    csv += text_cell(fmt::format("theta[{}]", label(table.variables, table.parameters[index])));
  }
  csv += averaged == Averaged::yes ? ",model_draw,.log_weight\n" : "\n";
  // Single precision shows a draw well, unless huge counts leave its parameter very little spread.
  std::vector<bool> is_narrow;
  is_narrow.reserve(table.drawn.size());
  for (const int index : table.drawn) {
    const Marginal& marginal = table.parameters[index].given_inclusion;
    is_narrow.push_back(marginal.sd < 1e-4 * std::abs(marginal.mean));
  }
  std::array<char, 32> digits{','};
  const auto append = [&](auto number) {
    csv.append(digits.data(),
               std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr);
  };
  // `posterior` refuses chains of unequal length, so the draws are given as one.
  for (int number = 1; const ParameterRow& row : table.draws) {
    csv += '1';
    append(number);
    append(number++);
    for (std::size_t column = 0; column < row.values.size(); ++column) {
      if (is_narrow[column]) {
        append(row.values[column]);
      } else {
        append(static_cast<float>(row.values[column]));
      }
    }
    if (averaged == Averaged::yes) {
      append(row.model_draw + 1);
      append(static_cast<float>(row.log_weight));
    }
    csv += '\n';
  }
  return csv;
}

std::string parameters_csv(const Result& result) {
  return result.parameters ? contrasts_csv(result.parameters->variables,
                                           result.parameters->parameters, Averaged::yes)
                           : contrasts_csv({}, {}, Averaged::yes);
}

std::string parameter_draws_csv(const Result& result) {
  return result.parameters ? parameter_draws_csv(*result.parameters, Averaged::yes)
                           : parameter_draws_csv(ParameterTable(), Averaged::yes);
}

std::string describe_parameters(const ParameterTable& table, std::size_t most_rows) {
  const auto fixed = [](double number) { return fmt::format("{:.3f}", number); };
  std::vector<Row> rows{{"Mean", "SD", "2.5%", "97.5%", "Parameter"}};
  for (const Contrast& parameter :
       std::span(table.parameters).first(std::min(most_rows, table.parameters.size()))) {
    const Marginal& own = parameter.overall;
    rows.push_back({fixed(own.mean), fixed(own.sd), fixed(own.lower), fixed(own.upper),
                    full_label(table.variables, parameter)});
  }
  return with_rest(rows, ">>>><", table.parameters.size());
}

std::string describe_odds_ratios(const ParameterTable& table, std::size_t most_rows) {
  std::vector<Row> rows{{"Median", "95% interval", "Odds ratio"}};
  for (const Contrast& ratio :
       std::span(table.odds_ratios).first(std::min(most_rows, table.odds_ratios.size()))) {
    rows.push_back({ratio_text(ratio.overall.median), interval_text(ratio.overall),
                    full_label(table.variables, ratio)});
  }
  return with_rest(rows, ">><", table.odds_ratios.size());
}

std::string describe_averages(const ParameterTable& table, std::size_t most_rows) {
  // Those whose interval leaves out 1.
  std::vector<const Contrast*> likely;
  for (const Contrast& ratio : table.odds_ratios) {
    if (ratio.overall.lower * ratio.overall.upper > 0 && ratio.overall.sd > 0) {
      likely.push_back(&ratio);
    }
  }
  std::ranges::sort(likely, {}, [](const Contrast* ratio) {
    return std::pair(-std::abs(ratio->overall.mean) / ratio->overall.sd, ratio);
  });
  likely.resize(std::min(likely.size(), most_rows));
  std::vector<Row> rows{{"Odds ratio", "95% interval", "Clearest effects, averaged over models"}};
  for (const Contrast* ratio : likely) {
    rows.push_back({ratio_text(ratio->overall.median), interval_text(ratio->overall),
                    full_label(table.variables, *ratio)});
  }
  return likely.empty() ? "" : fmt::format("\n{}", align_columns(rows, ">><"));
}

}  // namespace primejump
