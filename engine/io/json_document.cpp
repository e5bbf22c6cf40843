#include "io/json_document.hpp"

#include <cmath>
#include <cstdint>
#include <filesystem>

#include <primejump/version.hpp>

#include "io/names.hpp"

namespace primejump {
namespace {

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
