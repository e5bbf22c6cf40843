#include "benchmark/reference_file.hpp"

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <primejump/table/gaps.hpp>

#include "io/entries.hpp"
#include "io/files.hpp"
#include "io/names.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Json = nlohmann::json;

// Nothing is required of these keys, but where they are present they must not contradict.
void check_posterior(const Json& json, const Analysis& analysis) {
  const auto check = [&json](const char* path, const Json& wanted) {
    const Json found = json.value(Json::json_pointer(path), wanted);
    if (found != wanted) {
      throw InputError(fmt::format("it has {} = {}, but this table has {}.", path + 1,
                                   shorten(found.dump(), 40), wanted.dump()));
    }
  };
  check("/space", name_of(analysis.config().problem.space));
  check("/alpha", analysis.config().conjugate.alpha);
  check("/data/n", count_gaps(analysis.table()).cases);
}

Reference read_edges(const Json& edges, const std::vector<std::string>& names) {
  std::map<std::string, std::size_t> index_of;
  for (const std::string& name : names) {
    index_of.emplace(name, index_of.size());
  }
  const auto find = [&](const Json& name) {
    const auto found = index_of.find(name.get<std::string>());
    if (found == index_of.end()) {
      throw InputError(
          fmt::format("the table has no variable {}.", in_quotes(name.get<std::string>())));
    }
    return found->second;
  };
  Reference reference{.kind = ReferenceKind::file};
  std::map<std::pair<std::size_t, std::size_t>, double> probabilities;
  for (const Json& edge : edges) {
    const Json& ends = edge.at("variables");
    const std::size_t first = find(ends.at(0));
    const std::size_t second = find(ends.at(1));
    const auto probability = edge.at("probability").get<double>();
    if (ends.size() != 2 || first == second || probability < 0 || probability > 1 ||
        !probabilities.emplace(std::minmax(first, second), probability).second) {
      throw InputError(fmt::format("the edge {} is repeated, or is not a pair with a probability.",
                                   shorten(ends.dump(), 60)));
    }
    if (const Json error = edge.value("probability_se", Json()); error.is_number()) {
      reference.largest_se = std::max(reference.largest_se.value_or(0), error.get<double>());
    }
  }
  const std::size_t pairs = names.size() * (names.size() - 1) / 2;
  if (probabilities.size() != pairs) {
    throw InputError(
        fmt::format("it lists {} of the table's {} pairs.", probabilities.size(), pairs));
  }
  for (const auto& [pair, probability] : probabilities) {
    reference.edges.push_back(probability);
  }
  return reference;
}

}  // namespace

Reference read_reference(const Field& field, const Analysis& analysis) {
  const std::filesystem::path file = existing_file(field);
  std::string problem;
  try {
    const Json json = Json::parse(read_file(file));
    check_posterior(json, analysis);
    Reference reference = read_edges(json.at("edges"), analysis.table().variable_names());
    reference.description = file.filename().string();
    return reference;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    problem = shorten(message.substr(message.find(' ') + 1), 200) + ".";
  } catch (const std::system_error& error) {
    problem = error.code().message() + ".";
  } catch (const InputError& error) {
    problem = error.what();
  }
  field.fail(
      fmt::format("cannot use '{}': {} Give the result.json of a run on this table, with "
                  "the same settings.",
                  file.string(), problem));
}

}  // namespace primejump
