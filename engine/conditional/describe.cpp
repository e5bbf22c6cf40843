#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/log_math.hpp>

#include "conditional/wording.hpp"
#include "prior/cells.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Row = std::vector<std::string>;
using Names = std::span<const std::string>;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
// The JSON has everything.
constexpr std::size_t most_lines = 3;
constexpr std::size_t most_models = 5;
constexpr std::size_t most_interactions = 6;

std::string name_strata(const Table& table, const ConditioningSet& set,
                        const std::vector<int>& positions) {
  Row parts;
  parts.reserve(positions.size());
  for (const int position : positions) {
    parts.push_back(format_cell(set.strata[position].levels, table));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string describe_skipped(const Table& table, const ConditioningSet& set, Stratum::Status status,
                             std::string_view reason) {
  Row parts;
  for (const Stratum& stratum : set.strata) {
    if (stratum.status == status) {
      parts.push_back(
          fmt::format("{} ({})", format_cell(stratum.levels, table), with_commas(stratum.cases)));
    }
  }
  return parts.empty()
             ? ""
             : wrap(fmt::format("Skipped {} {}: {}", parts.size(), reason, fmt::join(parts, "; ")),
                    most_lines, "  ");
}

std::string describe_local(const Table& table, const ConditioningSet& set, Names names) {
  std::string text;
  const auto& interactions = set.local_interactions;
  for (std::size_t index = 0; index < std::min(interactions.size(), most_interactions); ++index) {
    const LocalInteraction& local = interactions[index];
    text += wrap(fmt::format("{} holds in some strata only", format_term(local.variables, names)),
                 most_lines, "  ");
    for (const auto& [lead, positions] :
         {std::pair("present", &local.present), std::pair("absent", &local.absent),
          std::pair("cannot tell", &local.undecided)}) {
      if (!positions->empty()) {
        text += wrap(fmt::format("{}: {}", lead, name_strata(table, set, *positions)), 2, "    ");
      }
    }
  }
  if (interactions.size() > most_interactions) {
    text +=
        fmt::format("  and {} more, which --json lists\n", interactions.size() - most_interactions);
  }
  return text;
}

std::string describe_set(const Table& table, const ConditioningSet& set, Names names) {
  std::vector<Row> rows{{}};
  for (const int variable : set.variables) {
    rows.front().push_back(names[variable]);
  }
  rows.front().insert(rows.front().end(), {"Cases", "Probability", "Structure"});
  const Stratum* above = nullptr;
  for (const Stratum& stratum : set.strata) {
    if (stratum.status != Stratum::Status::searched) {
      continue;
    }
    // A level is written once for the whole branch under it.
    Row& row = rows.emplace_back();
    for (bool branches = above == nullptr; const auto& [variable, level] : stratum.levels) {
      branches = branches || above->levels.at(variable) != level;
      row.push_back(branches ? table.variables()[variable].levels[level] : "");
    }
    row.insert(row.end(), {with_commas(stratum.cases),
                           describe_probability(stratum.probability, stratum.is_weighed_fully),
                           describe_structure(stratum, names)});
    above = &stratum;
  }
  const bool follows_up = set.origin == ConditioningSet::Origin::follow_up;
  return wrap(fmt::format("Given {}{}", format_term(set.variables, names),
                          follows_up ? ", which the best model suggests" : ""),
              most_lines) +
         (above == nullptr ? ""
                           : align_columns(rows, std::string(set.variables.size(), '<') + ">><")) +
         describe_skipped(table, set, Stratum::Status::too_small, "as too small") +
         describe_skipped(table, set, Stratum::Status::out_of_time, "for lack of time") +
         describe_local(table, set, names);
}

std::string describe_hidden(const ConditionalResult& result, Names names) {
  const std::string seen =
      result.visible_order < 2
          ? ""
          : fmt::format("Every interaction of up to {} variables avoids some set. ",
                        result.visible_order);
  return wrap(result.hidden.empty()
                  ? seen
                  : fmt::format("{}No stratum can show an interaction that contains one of {}{}",
                                seen, format_generators(result.hidden, names),
                                result.lists_all_hidden ? "" : " and others"),
              most_lines);
}

/// The generators that each has and the other does not contain.
std::string difference(const Model& model, const Model& from, Names names) {
  Row parts;
  for (const auto& [sign, has, lacks] :
       {std::tuple('+', &model, &from), std::tuple('-', &from, &model)}) {
    for (const VariableSet& generator : has->generators()) {
      if (!lacks->contains(generator)) {
        parts.push_back(sign + format_term(generator, names));
      }
    }
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::string describe_models(const ConditionalResult& result, Names names) {
  const Model& best = result.models.front().model;
  std::string text =
      result.combined_log_evidence == log_zero
          ? "Combined structure, which is too large to score\n"
          : fmt::format("Combined structure, with a fast-grade log evidence of {:.2f}\n",
                        result.combined_log_evidence);
  text += wrap(format_generators(result.combined.generators(), names), most_lines, "  ");
  text += best == result.combined
              ? "  The whole table calls for no repair.\n"
              : wrap("Repair: " + difference(best, result.combined, names), most_lines, "  ");
  text += "\nBest model\n";
  text += wrap(format_generators(best.generators(), names), unlimited, "  ") + "\n";
  std::vector<Row> rows{{"Probability", "Log evidence", "Grade", "Difference from the best"}};
  for (std::size_t index = 0; index < std::min(result.models.size(), most_models); ++index) {
    const RankedModel& ranked = result.models[index];
    rows.push_back({describe_probability(ranked.probability, result.is_weighed_fully),
                    fmt::format("{:.2f}", ranked.evidence.log_evidence),
                    std::string(name_of(ranked.evidence.grade)),
                    index == 0 ? "(the best)" : difference(ranked.model, best, names)});
  }
  return text + align_columns(rows, ">><<") + "\n" +
         wrap(
             "A small stratum's structure leaves out what it has too few cases to show; only "
             "'absent' is evidence against an interaction. Probabilities are shares of the models "
             "found around the best, and '<' marks where too many matter to weigh them all. "
             "'primejump run' samples the whole posterior.",
             unlimited);
}

}  // namespace

std::string describe(const Table& table, const ConditionalResult& result) {
  const std::vector<std::string> names = table.variable_names();
  Row sections{wrap(fmt::format("Searched the {} models in the strata of {} that have {} or more",
                                name_of(result.space),
                                counted(result.conditioning_sets.size(), "conditioning set"),
                                counted(result.min_cases, "case")),
                    most_lines)};
  for (const ConditioningSet& set : result.conditioning_sets) {
    sections.push_back(describe_set(table, set, names));
  }
  sections.push_back(describe_hidden(result, names));
  sections.push_back(describe_models(result, names));
  return fmt::to_string(fmt::join(sections, "\n"));
}

}  // namespace primejump
