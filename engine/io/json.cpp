#include <primejump/io/report.hpp>

#include "io/json_document.hpp"
#include "io/names.hpp"
#include "parameters/parameter_report.hpp"
#include "population/report.hpp"
#include "prior/prior_json.hpp"
#include "sensitivity/report.hpp"

namespace primejump {
namespace {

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
  if (result.prior) {
    document.add("prior", prior_json(*result.prior, names));
  }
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
  add_population(document, result.population);
  add_averages(document, result);
  add_sensitivity(document, result);
  document.add("reweighted", result.reweighted);
  document.add("diagnostics", diagnostics_json(result.diagnostics));
  Json timing;
  timing["seconds"] = result.timing.seconds;
  timing["search_seconds"] = result.timing.search_seconds;
  timing["verification_seconds"] = result.timing.verification_seconds;
  timing["averaging_seconds"] = result.timing.averaging_seconds;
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
