#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include <primejump/graphs/notation.hpp>

#include "conditional/wording.hpp"
#include "io/dot_label.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_lines = 12;

std::string leaf_attributes(const ConditioningSet& set, int position,
                            std::span<const std::string> names) {
  const Stratum& stratum = set.strata[position];
  std::string label = counted(stratum.cases, "case");
  if (stratum.status != Stratum::Status::searched) {
    return fmt::format(R"(shape=box, style=dashed, label="{}, skipped")", label);
  }
  label += fmt::format(R"(, probability {}\l)",
                       describe_probability(stratum.probability, stratum.is_weighed_fully));
  Structure local;
  for (const LocalInteraction& interaction : set.local_interactions) {
    if (std::ranges::count(interaction.present, position) > 0) {
      local.push_back(interaction.variables);
    }
  }
  std::string text = wrap(describe_structure(stratum, names), most_lines);
  if (!local.empty()) {
    text += wrap("In some strata only: " + format_generators(local, names), most_lines);
  }
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    label += dot_label(line) + R"(\l)";
  }
  return fmt::format(R"(shape=box, {}label="{}")", local.empty() ? "" : "style=bold, ", label);
}

}  // namespace

std::string to_dot(const Table& table, const ConditionalResult& result) {
  const std::vector<std::string> names = table.variable_names();
  std::string dot =
      "// A tree for each conditioning set. Its leaves are strata, with their structures.\n"
      "digraph primejump {\n"
      "  rankdir=LR;\n"
      "  node [fontname=Helvetica];\n"
      "  edge [fontname=Helvetica, fontsize=10];\n";
  int node_count = 0;
  const auto add_node = [&](const std::string& attributes) {
    dot += fmt::format("  {} [{}];\n", node_count, attributes);
    return node_count++;
  };
  const auto add_split = [&](int variable) {
    return add_node(fmt::format(R"(label="{}")", dot_label(names[variable])));
  };
  for (const ConditioningSet& set : result.conditioning_sets) {
    // By the levels on the way to them.
    std::map<CellPattern, int> nodes{{{}, add_split(set.variables.front())}};
    for (int position = 0; position < std::ssize(set.strata); ++position) {
      const CellPattern& levels = set.strata[position].levels;
      for (auto entry = levels.begin(); entry != levels.end(); ++entry) {
        const auto next = std::next(entry);
        if (const CellPattern path(levels.begin(), next); !nodes.contains(path)) {
          nodes[path] = next == levels.end() ? add_node(leaf_attributes(set, position, names))
                                             : add_split(next->first);
          dot += fmt::format("  {} -> {} [label=\"{}\"];\n",
                             nodes.at(CellPattern(levels.begin(), entry)), nodes.at(path),
                             dot_label(table.variables()[entry->first].levels[entry->second]));
        }
      }
    }
  }
  return dot + "}\n";
}

}  // namespace primejump
