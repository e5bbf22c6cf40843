#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <primejump/graphs/model.hpp>

namespace primejump {

/// Numbers the interactions that occur in some models, and lists each model's.
class TermIndex {
 public:
  TermIndex() = default;
  explicit TermIndex(std::span<const Model* const> models);

  [[nodiscard]] int size() const { return static_cast<int>(terms_.size()); }
  [[nodiscard]] const VariableSet& term(int number) const { return terms_[number]; }
  [[nodiscard]] std::optional<int> find(const VariableSet& term) const;
  [[nodiscard]] std::span<const int> terms_of_model(std::size_t model) const {
    return std::span(lists_).subspan(starts_[model], starts_[model + 1] - starts_[model]);
  }
  /// Set if large generators have more subsets than can be listed: the highest order that is.
  [[nodiscard]] std::optional<int> order_limit() const { return order_limit_; }

 private:
  void add_subsets(const VariableSet& chosen, VariableSet rest, std::vector<int>& numbers);

  std::vector<VariableSet> terms_;
  std::unordered_map<VariableSet, int> numbers_;
  std::vector<int> lists_;
  std::vector<std::size_t> starts_{0};
  std::optional<int> order_limit_;
};

}  // namespace primejump
