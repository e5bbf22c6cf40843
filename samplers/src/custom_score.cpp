#include <primejump/samplers/custom_score.hpp>

#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

namespace primejump {
namespace {

class FunctionScore final : public Score {
 public:
  FunctionScore(std::vector<std::string> names, std::function<double(const Component&)> function)
      : names_(std::move(names)), function_(std::move(function)) {}

  [[nodiscard]] const std::vector<std::string>& variable_names() const override { return names_; }
  [[nodiscard]] double log_evidence(const Component& component) const override {
    return function_(component);
  }

 private:
  std::vector<std::string> names_;
  std::function<double(const Component&)> function_;
};

}  // namespace

std::shared_ptr<const Score> component_score(std::vector<std::string> variable_names,
                                             std::function<double(const Component&)> log_evidence) {
  if (!log_evidence) {
    throw SettingError("score", "the function is empty. Give one that returns a log evidence.");
  }
  for (std::set<std::string_view> seen; const std::string& name : variable_names) {
    if (name.empty() || !seen.insert(name).second) {
      throw SettingError("score", fmt::format("the variable name '{}' is {}. Give each variable a "
                                              "name of its own.",
                                              name, name.empty() ? "empty" : "repeated"));
    }
  }
  return std::make_shared<FunctionScore>(std::move(variable_names), std::move(log_evidence));
}

std::shared_ptr<const Score> clique_score(std::vector<std::string> variable_names,
                                          std::function<double(const VariableSet&)> log_evidence) {
  std::function<double(const Component&)> of_component;
  if (log_evidence) {
    of_component = [of_clique = std::move(log_evidence)](const Component& component) {
      if (!component.is_saturated()) {
        throw SettingError("search.space",
                           "a clique score can judge only decomposable models. Set Problem::space "
                           "to Space::decomposable, or use component_score.");
      }
      return of_clique(component.variables);
    };
  }
  return component_score(std::move(variable_names), std::move(of_component));
}

}  // namespace primejump
