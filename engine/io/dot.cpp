#include <fmt/format.h>

#include <primejump/io/report.hpp>

#include "io/dot_label.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr double least_probability_drawn = 0.1;
constexpr std::size_t widest_label = 200;

}  // namespace

// In a label, Graphviz expands both backslash escapes and HTML entities.
std::string dot_label(std::string_view name) {
  std::string escaped;
  for (const char character : shorten(name, widest_label)) {
    if (character == '"' || character == '\\') {
      escaped += '\\';
    }
    escaped += character;
    if (character == '&') {
      escaped += "amp;";
    }
  }
  return escaped;
}

std::string to_dot(const Result& result) {
  std::string dot = fmt::format(
      "// Edges with a posterior probability of {} or more; solid above one half.\n"
      "graph primejump {{\n"
      "  node [shape=ellipse, fontname=Helvetica];\n"
      "  edge [fontname=Helvetica, fontsize=10];\n",
      least_probability_drawn);
  for (int variable = 0; const std::string& name : result.variable_names) {
    dot += fmt::format("  {} [label=\"{}\"];\n", variable++, dot_label(name));
  }
  for (const Inclusion& edge : result.edges) {
    if (edge.probability >= least_probability_drawn) {
      const std::vector<int> ends(edge.variables.begin(), VariableSet::end());
      dot += fmt::format("  {} -- {} [label=\"{:.2f}\", penwidth={:.2f}, style={}];\n", ends[0],
                         ends[1], edge.probability, 0.5 + (2.5 * edge.probability),
                         edge.probability > 0.5 ? "solid" : "dashed");
    }
  }
  return dot + "}\n";
}

}  // namespace primejump
