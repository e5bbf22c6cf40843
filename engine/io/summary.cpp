#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/leaps.hpp>
#include <primejump/search/result.hpp>

#include "io/names.hpp"
#include "parameters/parameter_report.hpp"
#include "population/report.hpp"
#include "sensitivity/report.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;

constexpr std::ptrdiff_t screen_height = 40;
constexpr std::size_t most_models = 5;
constexpr std::size_t most_terms = 4;
constexpr std::size_t most_effects = 3;
constexpr std::size_t most_sizes = 3;
constexpr std::ptrdiff_t least_inclusion_lines = 10;
constexpr double least_notable_term = 0.05;

std::string fixed(std::optional<double> number, int decimals) {
  return number && std::isfinite(*number) ? fmt::format("{:.{}f}", *number, decimals) : "-";
}

std::string opening(const Result& result) {
  const Diagnostics& diagnostics = result.diagnostics;
  const std::string work =
      result.sampler == Sampler::enumerate
          ? counted(diagnostics.models_weighed, "model") + " enumerated"
          : counted(diagnostics.chains, "chain") + " of " + counted(diagnostics.steps, "step");
  std::string text = wrap(
      fmt::format("Searched the {} models of {}: {} in {:.2f} s", name_of(result.space),
                  counted(result.variable_names.size(), "variable"), work, result.timing.seconds),
      1);
  if (result.prior) {
    text += wrap(result.prior->describe(result.variable_names), 2);
  }
  text += describe_gaps(result.hidden);
  text += wrap(result.verdict, 4);
  if (!result.warnings.empty()) {
    text += wrap(fmt::format("{}: {}", counted(result.warnings.size(), "warning"),
                             fmt::join(result.warnings, " ")),
                 3);
  }
  return text;
}

// Good models differ in a term or two, which is hard to see when each is written out.
std::string difference_from_best(const Model& model, const Result& result) {
  const auto own = choices_in(model, result.space);
  const auto best = choices_in(result.models.front().model, result.space);
  std::vector<std::string> changes;
  const auto list = [&](const char* sign, const auto& terms, const auto& others) {
    std::vector<VariableSet> extra;
    std::ranges::set_difference(terms, others, std::back_inserter(extra));
    for (const VariableSet& term : extra) {
      changes.push_back(sign + format_term(term, result.variable_names));
    }
  };
  list("+", own, best);
  list("-", best, own);
  return changes.empty() ? "(the best)" : fmt::to_string(fmt::join(changes, " "));
}

std::string written_out(const Model& model, const Result& result) {
  return wrap(format_generators(model.generators(), result.variable_names), 2, "  ");
}

std::string top_models(const Result& result) {
  std::vector<Row> rows{{"Probability", "SE", "Log evidence", "Grade", "Difference from the best"}};
  for (std::size_t rank = 0; rank < std::min(result.models.size(), most_models); ++rank) {
    const RankedModel& ranked = result.models[rank];
    rows.push_back({fixed(ranked.probability, 3), fixed(ranked.probability_se, 3),
                    fixed(ranked.evidence.log_evidence, 2),
                    std::string(name_of(ranked.evidence.grade)),
                    difference_from_best(ranked.model, result)});
  }
  const Model& best = result.models.front().model;
  const std::string models =
      best == result.median_model
          ? "Best model, which is also the median-probability model\n" + written_out(best, result)
          : "Best model\n" + written_out(best, result) + "Median-probability model\n" +
                written_out(result.median_model, result);
  return fmt::format("\n{}\n{}", models, align_columns(rows, ">>><<"));
}

std::vector<const Inclusion*> most_probable(const std::vector<Inclusion>& terms,
                                            std::size_t count) {
  std::vector<const Inclusion*> ranked;
  ranked.reserve(terms.size());
  for (const Inclusion& term : terms) {
    ranked.push_back(&term);
  }
  // Of terms that are certain, those that the data support most come first.
  std::ranges::partial_sort(ranked,
                            ranked.begin() + std::min<std::ptrdiff_t>(count, std::ssize(ranked)),
                            std::greater{}, [&](const Inclusion* term) {
                              return std::tuple(std::round(term->probability * 1000),
                                                term->log_bayes_factor, terms.data() - term);
                            });
  ranked.resize(std::min(count, ranked.size()));
  return ranked;
}

Row inclusion_row(const Inclusion& term, const Result& result) {
  std::string remark;
  if (term.mixing == Mixing::fixed) {
    remark = " (fixed)";
  } else if (term.mixing == Mixing::chains_disagree) {
    remark = " (chains disagree)";
  }
  const bool is_rough = term.log_bayes_factor && !term.bayes_factor_note.empty();
  return {fixed(term.probability, 3), fixed(term.probability_se, 3), fixed(term.prior, 3),
          fmt::format("{}{}", is_rough ? "~" : "", fixed(term.log_bayes_factor, 1)),
          shorten(format_term(term.variables, result.variable_names), 60 - remark.size()) + remark};
}

std::size_t count_above(const std::vector<Inclusion>& terms, double probability) {
  return std::ranges::count_if(
      terms, [&](const Inclusion& term) { return term.probability > probability; });
}

// One table of edges and then higher terms, in at most `height` lines.
std::string inclusions(const Result& result, std::size_t height) {
  const std::size_t notable_terms = count_above(result.terms, least_notable_term);
  const auto terms = most_probable(result.terms, std::min(notable_terms, most_terms));
  const bool all_fit =
      terms.size() == notable_terms && 2 + terms.size() + result.edges.size() <= height;
  const auto edges = most_probable(result.edges, height - terms.size() - (all_fit ? 2 : 3));

  std::vector<Row> rows{{"Probability", "SE", "Prior", "Log BF", "Interaction"}};
  for (const auto& shown : {edges, terms}) {
    for (const Inclusion* term : shown) {
      rows.push_back(inclusion_row(*term, result));
    }
  }
  std::string text = fmt::format("\n{}", align_columns(rows, ">>>><"));
  if (!all_fit) {
    text += wrap(fmt::format("Not all are shown. Above one half: {} of {}, and {}.",
                             with_commas(count_above(result.edges, 0.5)),
                             counted(result.edges.size(), "edge"),
                             counted(count_above(result.terms, 0.5), "higher term")),
                 1, "  ");
  }
  return text;
}

}  // namespace

std::string Result::summary() const {
  const std::string above =
      opening(*this) + describe_population(population, most_sizes) + top_models(*this);
  const std::string effects = parameters ? describe_averages(*parameters, most_effects) : "";
  const std::ptrdiff_t room = screen_height - std::ranges::count(above + effects, '\n');
  return above + inclusions(*this, std::max(room, least_inclusion_lines)) + effects +
         sensitivity_summary(*this);
}

}  // namespace primejump
