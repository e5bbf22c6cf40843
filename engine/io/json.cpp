#include <cmath>
#include <cstdint>
#include <filesystem>

#include <nlohmann/json.hpp>

#include <primejump/io/report.hpp>
#include <primejump/version.hpp>

#include "io/names.hpp"

namespace primejump {
namespace {

// It writes NaN and the infinities as null.
using Json = nlohmann::ordered_json;
using Names = std::span<const std::string>;

// An object that is written as it grows, with a line for each record of its lists: a tree of the
// half million edges of 1,000 variables would take many times the memory of its text.
class Document {
 public:
  void add(std::string_view key, const Json& value) {
    begin(key);
    append(value);
  }

  template <class Item, class Convert>
  void add_records(std::string_view key, const std::vector<Item>& items, const Convert& convert) {
    begin(key);
    text_ += '[';
    for (const Item& item : items) {
      text_ += &item == items.data() ? "\n    " : ",\n    ";
      append(convert(item));
    }
    text_ += items.empty() ? "]" : "\n  ]";
  }

  [[nodiscard]] std::string finish() { return std::move(text_) + "\n}\n"; }

 private:
  void begin(std::string_view key) {
    text_ += text_.empty() ? "{\n  " : ",\n  ";
    append(key);
    text_ += ": ";
  }
  void append(const Json& value) {
    text_ += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  std::string text_;
};

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json count_json(double count) {
  const bool is_whole = count == std::floor(count) && count < 0x1p63;
  return is_whole ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

Json names_json(const VariableSet& variables, Names names) {
  Json list = Json::array();
  for (const int variable : variables) {
    list.push_back(names[variable]);
  }
  return list;
}

Json generators_json(const std::vector<VariableSet>& generators, Names names) {
  Json list = Json::array();
  for (const VariableSet& generator : generators) {
    list.push_back(names_json(generator, names));
  }
  return list;
}

Json data_json(const Table& table) {
  Json variables = Json::array();
  for (int index = 0; const Variable& variable : table.variables()) {
    Json& entry = variables.emplace_back();
    entry["name"] = variable.name;
    entry["levels"] = variable.levels;
    entry["counts"] = Json::array();
    for (const double count : table.margin({index++})) {
      entry["counts"].push_back(count_json(count));
    }
  }
  const Reading& reading = table.reading();
  Json data;
  // Its folder would make the results depend on the working directory.
  data["file"] = std::filesystem::path(reading.file).filename().string();
  data["layout"] = reading.layout;
  data["count_column"] = or_null(reading.count_column);
  data["n"] = count_json(table.total());
  data["rows_read"] = reading.rows_read;
  data["rows_dropped"] = reading.rows_dropped;
  data["occupied_cells"] = table.counts().size();
  data["variables"] = std::move(variables);
  data["notes"] = reading.notes;
  return data;
}

void add_evidence(Json& record, const Evidence& evidence) {
  record["log_evidence"] = evidence.log_evidence;
  record["log_evidence_se"] = evidence.log_evidence_se;
  record["grade"] = name_of(evidence.grade);
  record["fast_log_evidence"] = evidence.fast_log_evidence;
}

Json components_json(const std::vector<ComponentEvidence>& parts, Names names) {
  Json list = Json::array();
  for (const auto& [component, evidence] : parts) {
    Json& record = list.emplace_back();
    record["variables"] = names_json(component.variables, names);
    record["generators"] = generators_json(
        component.is_saturated() ? std::vector{component.variables} : component.generators, names);
    add_evidence(record, evidence);
  }
  return list;
}

Json inclusion_json(const Inclusion& inclusion, Names names) {
  Json record;
  record["variables"] = names_json(inclusion.variables, names);
  record["prior"] = or_null(inclusion.prior);
  record["prior_se"] = inclusion.prior_se;
  record["probability"] = inclusion.probability;
  record["probability_se"] = inclusion.probability_se;
  record["chain_se"] = inclusion.chain_se;
  record["log_bayes_factor"] = or_null(inclusion.log_bayes_factor);
  record["bayes_factor_note"] = or_null(inclusion.bayes_factor_note);
  record["mixing"] = name_of(inclusion.mixing);
  record["rhat"] = or_null(inclusion.rhat);
  record["ess"] = or_null(inclusion.ess);
  return record;
}

Json diagnostics_json(const Diagnostics& diagnostics) {
  Json record;
  record["max_rhat"] = or_null(diagnostics.max_rhat);
  record["min_ess"] = or_null(diagnostics.min_ess);
  record["max_se"] = diagnostics.max_se;
  record["max_chain_se"] = diagnostics.max_chain_se;
  record["chains"] = diagnostics.chains;
  record["steps"] = diagnostics.steps;
  record["warmup_steps"] = diagnostics.warmup_steps;
  record["acceptance_rate"] = diagnostics.acceptance_rate;
  record["temperatures"] = diagnostics.temperatures;
  record["swap_rates"] = diagnostics.swap_rates;
  record["models_weighed"] = diagnostics.models_weighed;
  record["oversized_models"] = diagnostics.oversized_models;
  record["oversized_share"] = diagnostics.oversized_share;
  record["screened"] = diagnostics.screened;
  record["integrals_verified"] = diagnostics.integrals_verified;
  return record;
}

Document document_about(const Table& table) {
  Document document;
  document.add("format", 1);
  document.add("version", version());
  document.add("data", data_json(table));
  return document;
}

}  // namespace

std::string to_json(const Table& table) { return document_about(table).finish(); }

std::string to_json(const Table& table, const Comparison& comparison) {
  const std::vector<std::string> names = table.variable_names();
  Document document = document_about(table);
  document.add_records("models", comparison.models, [&](const ModelEvidence& scored) {
    Json record;
    record["generators"] = generators_json(scored.model.generators(), names);
    add_evidence(record, scored.evidence);
    record["components"] = components_json(scored.components, names);
    record["separators"] = components_json(scored.separators, names);
    return record;
  });
  document.add_records("bayes_factors", comparison.bayes_factors, [](const BayesFactor& factor) {
    Json record;
    record["numerator"] = factor.numerator;
    record["denominator"] = factor.denominator;
    record["log_bayes_factor"] = factor.log_bayes_factor;
    record["log_bayes_factor_se"] = factor.log_bayes_factor_se;
    record["grade"] = name_of(factor.grade);
    return record;
  });
  document.add("interrupted", comparison.interrupted);
  return document.finish();
}

std::string to_json(const Table& table, const Result& result) {
  const Names names = result.variable_names;
  Document document = document_about(table);
  document.add("space", name_of(result.space));
  document.add("sampler", name_of(result.sampler));
  document.add("converged", result.converged);
  document.add("stop_reason", name_of(result.stop_reason));
  document.add("verdict", result.verdict);
  document.add("warnings", result.warnings);
  document.add("unverified_probability", result.unverified_probability);
  document.add_records("models", result.models, [&](const RankedModel& ranked) {
    Json record;
    record["generators"] = generators_json(ranked.model.generators(), names);
    record["probability"] = ranked.probability;
    record["probability_se"] = ranked.probability_se;
    add_evidence(record, ranked.evidence);
    return record;
  });
  document.add("unlisted_probability", result.unlisted_probability);
  const auto inclusion = [&](const Inclusion& term) { return inclusion_json(term, names); };
  document.add_records("edges", result.edges, inclusion);
  document.add_records("terms", result.terms, inclusion);
  Json median;
  median["generators"] = generators_json(result.median_model.generators(), names);
  document.add("median_model", median);
  document.add("reweighted", result.reweighted);
  document.add("diagnostics", diagnostics_json(result.diagnostics));
  Json timing;
  timing["seconds"] = result.timing.seconds;
  timing["search_seconds"] = result.timing.search_seconds;
  timing["verification_seconds"] = result.timing.verification_seconds;
  timing["improvements"] = Json::array();
  for (const Improvement& improvement : result.timing.improvements) {
    timing["improvements"].push_back({{"seconds", improvement.seconds},
                                      {"log_evidence", improvement.log_evidence},
                                      {"log_posterior", improvement.log_posterior}});
  }
  document.add("timing", timing);
  return document.finish();
}

}  // namespace primejump
