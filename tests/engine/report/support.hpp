#pragma once

#include <string>
#include <utility>
#include <vector>

#include <primejump/report/html.hpp>
#include <primejump/simulation/simulate.hpp>

namespace primejump {

using Texts = std::vector<std::string>;

inline Config example_config(const std::string& file, const Texts& overrides = {}) {
  return load_config(PRIMEJUMP_SOURCE_DIR "/configs/data/" + file, overrides);
}

inline std::string page_of(const Analysis& analysis) {
  return to_html(analysis.config(), analysis.table(), analysis.search());
}

/// A short search of a simulated table.
inline Analysis wide_analysis(int variables) {
  const Texts settings{"search.space=decomposable", "search.steps=60000", "search.chains=2",
                       "parameters.draws=50"};
  return {example_config("czech.csv", settings),
          simulate(even_shape(numbered_names(variables), {2}, 1000)).table};
}

}  // namespace primejump
