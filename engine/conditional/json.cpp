#include "conditional/wording.hpp"
#include "io/json_document.hpp"

namespace primejump {
namespace {

Json levels_json(const Table& table, const CellPattern& levels) {
  Json record = Json::object();
  for (const auto& [number, level] : levels) {
    const Variable& variable = table.variables()[number];
    record[variable.name] = variable.levels[level];
  }
  return record;
}

Json stratum_json(const Table& table, const Stratum& stratum, Names names) {
  Json record;
  record["levels"] = levels_json(table, stratum.levels);
  record["n"] = count_json(stratum.cases);
  record["status"] = name_of(stratum.status);
  if (stratum.status == Stratum::Status::searched) {
    record["generators"] = generators_json(stratum.structure, names);
    record["constant"] = names_json(stratum.constant, names);
    record["probability"] = stratum.probability;
    record["weighed_fully"] = stratum.is_weighed_fully;
    record["fast_log_evidence"] = stratum.log_evidence;
  }
  return record;
}

Json local_json(const Table& table, const ConditioningSet& set, const LocalInteraction& local,
                Names names) {
  const auto strata = [&](const std::vector<int>& positions) {
    Json list = Json::array();
    for (const int position : positions) {
      list.push_back(levels_json(table, set.strata[position].levels));
    }
    return list;
  };
  Json record;
  record["variables"] = names_json(local.variables, names);
  record["present"] = strata(local.present);
  record["absent"] = strata(local.absent);
  record["undecided"] = strata(local.undecided);
  record["log_likelihood_ratio"] = local.log_likelihood_ratio;
  return record;
}

Json set_json(const Table& table, const ConditioningSet& set, Names names) {
  Json record;
  record["variables"] = names_json(set.variables, names);
  record["origin"] = name_of(set.origin);
  record["generators"] = generators_json(set.structure, names);
  for (const char* key : {"strata", "skipped", "local_interactions"}) {
    record[key] = Json::array();
  }
  for (const Stratum& stratum : set.strata) {
    record[stratum.status == Stratum::Status::searched ? "strata" : "skipped"].push_back(
        stratum_json(table, stratum, names));
  }
  for (const LocalInteraction& local : set.local_interactions) {
    record["local_interactions"].push_back(local_json(table, set, local, names));
  }
  return record;
}

}  // namespace

std::string to_json(const Table& table, const ConditionalResult& result) {
  const std::vector<std::string> names = table.variable_names();
  Document document = document_about(table);
  document.add("space", name_of(result.space));
  document.add("min_cases", count_json(result.min_cases));
  document.add_records("conditioning_sets", result.conditioning_sets,
                       [&](const ConditioningSet& set) { return set_json(table, set, names); });
  document.add("visible_order", result.visible_order);
  document.add("hidden", generators_json(result.hidden, names));
  document.add("hidden_complete", result.lists_all_hidden);
  Json combined;
  combined["generators"] = generators_json(result.combined.generators(), names);
  combined["fast_log_evidence"] = result.combined_log_evidence;
  document.add("combined", combined);
  document.add_records("models", result.models, [&](const RankedModel& ranked) {
    Json record{{"generators", generators_json(ranked.model.generators(), names)},
                {"probability", ranked.probability},
                {"probability_se", ranked.probability_se}};
    add_evidence(record, ranked.evidence);
    return record;
  });
  document.add("unlisted_probability", result.unlisted_probability);
  document.add("weighed_fully", result.is_weighed_fully);
  document.add("interrupted", result.interrupted);
  document.add("warnings", result.warnings);
  return document.finish();
}

}  // namespace primejump
