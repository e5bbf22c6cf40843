#include <primejump/samplers/score.hpp>

namespace primejump {

const Ties& Score::ties() const {
  static const Ties none;
  return none;
}

double NodewiseScore::log_evidence(const Component& component) const {
  const Graph graph =
      Model(static_cast<int>(variable_names().size()),
            component.is_saturated() ? std::vector{component.variables} : component.generators)
          .graph();
  double total = 0;
  for (const int variable : component.variables) {
    total += log_conditional(variable, graph.neighbours(variable));
  }
  return total;
}

}  // namespace primejump
