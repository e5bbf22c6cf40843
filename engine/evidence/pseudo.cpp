#include <cmath>
#include <numbers>
#include <utility>

#include <primejump/error.hpp>
#include <primejump/evidence/pseudo_score.hpp>

#include "evidence/margin_sums.hpp"

namespace primejump {
namespace {

class PseudoScore final : public NodewiseScore {
 public:
  explicit PseudoScore(Table table) : sums_(std::move(table)) {}

  [[nodiscard]] const std::vector<std::string>& variable_names() const override {
    return sums_.names();
  }

  [[nodiscard]] double log_conditional(int variable, const VariableSet& neighbours) const override {
    return sums_.log_rising(neighbours.with(variable), -std::numbers::ln2) -
           sums_.log_rising(neighbours, std::log(sums_.levels()[variable] / 2.0));
  }

  [[nodiscard]] double cost(const Component& component) const override {
    return 2 * sums_.cost(component.variables);
  }

 private:
  MarginSums sums_;
};

}  // namespace

std::shared_ptr<const Score> pseudo_score(const Table& table) {
  if (!table.holes().impossible.empty()) {
    throw SettingError("search.score",
                       "the pseudo-likelihood cannot allow for data.structural_zeros, which make "
                       "variables depend on others that are not their neighbours. Use conjugate.");
  }
  if (table.holes().hides_cases()) {
    throw SettingError("search.score",
                       "the pseudo-likelihood is no distribution of the data, so it cannot "
                       "integrate out missing values or unobserved cells. Use conjugate, or for "
                       "missing values set data.missing: drop.");
  }
  return std::make_shared<PseudoScore>(table);
}

}  // namespace primejump
