#include "io/settings.hpp"

#include <algorithm>
#include <iterator>

#include "io/setting_kinds.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

Setting start(const char* key, std::string& value) {
  Setting setting = text(key, value);
  setting.read = [&value](const Field& field) {
    if (field.is(Kind::list)) {
      field.expected(
          R"(auto, dispersed, empty, conditional, or a model in quotes such as "[a,b][b,c]")");
    }
    value = field.text();
  };
  return setting;
}

std::vector<Setting> search_settings(Config& config) {
  return {
      choice("search.space", config.problem.space),
      choice("search.score", config.score),
      choice("search.sampler", config.search.sampler),
      plain("search.require", config.problem.require),
      plain("search.forbid", config.problem.forbid),
      plain("search.max_order", config.problem.max_order),
      plain("search.max_cells", config.conjugate.max_cells),
      start("search.start", config.search.start),
      plain("search.chains", config.search.chains),
      plain("search.seed", config.search.seed),
      plain("search.tolerance", config.search.tolerance),
      plain("search.seconds", config.search.seconds),
      plain("search.steps", config.search.steps),
      plain("search.memory", config.search.memory),
      plain("search.verify", config.search.verify),
      text("output.directory", config.output_directory),
      plain("output.models", config.search.listed_models),
  };
}

}  // namespace

std::vector<Setting> settings_of(Config& config) {
  std::vector<Setting> all;
  for (const auto section : {data_settings, prior_settings, search_settings, population_settings,
                             parameter_settings, conditional_settings}) {
    std::ranges::move(section(config), std::back_inserter(all));
  }
  return all;
}

}  // namespace primejump
