#include "sensitivity/report.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>

#include "io/csv_cells.hpp"
#include "io/json_document.hpp"
#include "io/names.hpp"
#include "text.hpp"

namespace primejump {

template <>
inline constexpr auto names_of<Sensitivity::Flip> = std::array{"no", "within_error", "yes"};

namespace {

using Row = std::vector<std::string>;
using Estimate = Sensitivity::Estimate;
using Flip = Sensitivity::Flip;
using Term = Sensitivity::Term;

constexpr std::size_t most_terms = 12;
constexpr std::size_t most_models = 6;
constexpr std::size_t most_plain_records = 1000;
constexpr double least_notable_range = 0.05;

double range_of(const Term& term) {
  const auto [least, most] = std::ranges::minmax(term.estimates, {}, &Estimate::probability);
  return most.probability - least.probability;
}

template <class Estimates>
Row row_of(const Estimates& estimates, const std::string& remark, const std::string& label) {
  Row row;
  for (const std::optional<Estimate> estimate : estimates) {
    row.push_back(estimate ? fmt::format("{:.3f}", estimate->probability) : "-");
  }
  row.insert(row.end(), {remark, label});
  return row;
}

std::string conclusion(const Sensitivity& sensitivity, const std::vector<const Term*>& terms) {
  const auto flips = std::ranges::count(terms, Flip::yes, &Term::flip);
  constexpr std::array best{"The best model stays the same.",
                            "The best model differs, but within the standard errors.",
                            "The best model changes."};
  return fmt::format("{} clearly {} one half. {}{}",
                     flips == 0 ? "No interaction" : counted(flips, "interaction"),
                     flips > 1 ? "cross" : "crosses",
                     best.at(static_cast<std::size_t>(sensitivity.best_model_flip)),
                     terms.size() > most_terms ? " Not all that move are shown." : "");
}

template <class Estimates>
void add_estimates(Json& record, const Estimates& estimates) {
  for (const std::optional<Estimate> estimate : estimates) {
    record["probability"].push_back(estimate ? Json(estimate->probability) : Json());
    record["probability_se"].push_back(estimate ? Json(estimate->probability_se) : Json());
  }
}

Json terms_json(const std::vector<Term>& terms, Names names) {
  Json list = Json::array();
  for (const Term& term : terms) {
    // A tree of all the pairs of a wide table would take gigabytes.
    if (terms.size() > most_plain_records && term.flip == Flip::no && range_of(term) < 0.01) {
      continue;
    }
    Json& record = list.emplace_back();
    record["variables"] = names_json(term.variables, names);
    add_estimates(record, term.estimates);
    record["flips"] = name_of(term.flip);
  }
  return list;
}

}  // namespace

std::vector<const Term*> most_sensitive(const Sensitivity& sensitivity) {
  std::vector<const Term*> terms;
  for (const auto* list : {&sensitivity.edges, &sensitivity.terms}) {
    for (const Term& term : *list) {
      if (term.flip != Flip::no || range_of(term) >= least_notable_range) {
        terms.push_back(&term);
      }
    }
  }
  std::ranges::sort(terms, [](const Term* left, const Term* right) {
    return std::tuple(right->flip, range_of(*right), left->variables) <
           std::tuple(left->flip, range_of(*left), right->variables);
  });
  return terms;
}

std::string sensitivity_summary(const Result& result) {
  if (!result.sensitivity) {
    return "";
  }
  const Sensitivity& sensitivity = *result.sensitivity;
  std::vector<Row> rows(2);
  for (const Sensitivity::Search& search : sensitivity.searches) {
    rows[0].push_back(fmt::format("{:g}", search.alpha));
    rows[1].emplace_back(search.converged ? "yes" : "NO");
  }
  rows[0].insert(rows[0].end(), {"", "alpha"});
  rows[1].insert(rows[1].end(), {"", "converged"});
  const auto terms = most_sensitive(sensitivity);
  constexpr std::array remarks{"", "may flip", "FLIPS"};
  for (const Term* term : std::span(terms).first(std::min(terms.size(), most_terms))) {
    rows.push_back(row_of(term->estimates, remarks.at(static_cast<std::size_t>(term->flip)),
                          format_term(term->variables, result.variable_names)));
  }
  std::string models;
  for (std::size_t index = 0; index < sensitivity.models.size(); ++index) {
    const Sensitivity::TopModel& top = sensitivity.models[index];
    const bool is_best = std::ranges::count(top.ranks, 1) > 0;
    if (is_best || index < most_models) {
      rows.push_back(row_of(top.estimates, "", fmt::format("model {}", index + 1)));
      models += wrap(fmt::format("{}: {}", index + 1,
                                 format_generators(top.model.generators(), result.variable_names)),
                     2, "  ");
    }
  }
  const std::size_t columns = sensitivity.searches.size();
  return fmt::format("\nSensitivity to alpha\n{}{}\n{}",
                     wrap(conclusion(sensitivity, terms), 3, "  "),
                     align_columns(rows, std::string(columns, '>') + "<<",
                                   std::max(screen_width, (8 * columns) + 50)),
                     models);
}

std::string sensitivity_csv(const Result& result) {
  std::string csv = "kind,name,alpha,probability,probability_se,flips,converged\n";
  if (!result.sensitivity) {
    return csv;
  }
  const Sensitivity& sensitivity = *result.sensitivity;
  const auto add = [&](const char* kind, const std::string& name, const auto& estimates,
                       Flip flip) {
    for (std::size_t index = 0; const std::optional<Estimate> estimate : estimates) {
      const Sensitivity::Search& search = sensitivity.searches[index++];
      csv += fmt::format("{},{},{},{},{},{},{}\n", kind, text_cell(name), number_cell(search.alpha),
                         estimate ? number_cell(estimate->probability) : "",
                         estimate ? number_cell(estimate->probability_se) : "", name_of(flip),
                         search.converged);
    }
  };
  for (const auto* list : {&sensitivity.edges, &sensitivity.terms}) {
    for (const Term& term : *list) {
      add(list == &sensitivity.edges ? "edge" : "term",
          format_term(term.variables, result.variable_names), term.estimates, term.flip);
    }
  }
  for (const Sensitivity::TopModel& top : sensitivity.models) {
    add("model", format_generators(top.model.generators(), result.variable_names), top.estimates,
        std::ranges::count(top.ranks, 1) > 0 ? sensitivity.best_model_flip : Flip::no);
  }
  return csv;
}

void add_sensitivity(Document& document, const Result& result) {
  if (!result.sensitivity) {
    return;
  }
  const Sensitivity& sensitivity = *result.sensitivity;
  Json section;
  for (const Sensitivity::Search& search : sensitivity.searches) {
    section["searches"].push_back({{"alpha", search.alpha},
                                   {"converged", search.converged},
                                   {"stop_reason", name_of(search.stop_reason)},
                                   {"verdict", search.verdict},
                                   {"warnings", search.warnings}});
  }
  section["edges"] = terms_json(sensitivity.edges, result.variable_names);
  section["terms"] = terms_json(sensitivity.terms, result.variable_names);
  for (const Sensitivity::TopModel& top : sensitivity.models) {
    Json& record = section["models"].emplace_back();
    record["generators"] = generators_json(top.model.generators(), result.variable_names);
    add_estimates(record, top.estimates);
    for (const int rank : top.ranks) {
      record["rank"].push_back(rank > 0 ? Json(rank) : Json());
    }
  }
  section["best_model_flips"] = name_of(sensitivity.best_model_flip);
  document.add("sensitivity", section);
}

}  // namespace primejump
