#include "io/json_document.hpp"

#include <cmath>
#include <cstdint>
#include <filesystem>

#include <primejump/table/gaps.hpp>
#include <primejump/version.hpp>

#include "io/names.hpp"

namespace primejump {
namespace {

Json pattern_json(const CellPattern& pattern, const Table& table) {
  Json cell = Json::object();
  for (const auto& [index, level] : pattern) {
    const Variable& variable = table.variables()[index];
    cell[variable.name] = variable.levels[level];
  }
  return cell;
}

Json data_json(const Table& table) {
  const Gaps gaps = count_gaps(table);
  Json variables = Json::array();
  for (int index = 0; const Variable& variable : table.variables()) {
    Json& entry = variables.emplace_back();
    entry["name"] = variable.name;
    entry["levels"] = variable.levels;
    entry["counts"] = Json::array();
    for (const double count : gaps.seen[index]) {
      entry["counts"].push_back(count_json(count));
    }
    entry["missing"] = count_json(gaps.missing[index++]);
  }
  const Reading& reading = table.reading();
  Json data;
  // Its folder would make the results depend on the working directory.
  data["file"] = std::filesystem::path(reading.file).filename().string();
  data["layout"] = reading.layout;
  data["count_column"] = or_null(reading.count_column);
  data["n"] = count_json(gaps.cases);
  data["incomplete_cases"] = count_json(gaps.incomplete_cases);
  data["missing_values"] = count_json(gaps.missing_values);
  data["rows_read"] = reading.rows_read;
  data["rows_dropped"] = reading.rows_dropped;
  data["occupied_cells"] = table.counts().size();
  const Holes& holes = table.holes();
  data["structural_zeros"] = Json::array();
  for (const CellPattern& pattern : holes.impossible) {
    data["structural_zeros"].push_back(pattern_json(pattern, table));
  }
  data["unobserved"] = holes.unobserved ? pattern_json(*holes.unobserved, table) : Json();
  data["variables"] = std::move(variables);
  data["notes"] = reading.notes;
  return data;
}

}  // namespace

Document document_about(const Table& table) {
  Document document;
  document.add("format", 1);
  document.add("version", version());
  document.add("data", data_json(table));
  return document;
}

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

void add_evidence(Json& record, const Evidence& evidence) {
  record["log_evidence"] = evidence.log_evidence;
  record["log_evidence_se"] = evidence.log_evidence_se;
  record["grade"] = name_of(evidence.grade);
  record["fast_log_evidence"] = evidence.fast_log_evidence;
}

}  // namespace primejump
