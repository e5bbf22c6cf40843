#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <primejump/samplers/walker.hpp>

namespace primejump {

/// Several edits in one direction, judged as one. The walker follows the route while it is being
/// laid; after finish() it is left as it was, until apply().
class Route {
 public:
  Route(Walker& walker, bool removes) : walker_(&walker), removes_(removes) {}

  /// Whether the term can be edited next.
  [[nodiscard]] bool is_open(const VariableSet& term) const;
  /// Edits the term, if it can be.
  bool take(const VariableSet& term);
  /// Adds every one of the terms that the model lacks, and says whether it could.
  bool take_missing(const std::vector<VariableSet>& terms);
  void finish();

  [[nodiscard]] bool removes() const { return removes_; }
  [[nodiscard]] const std::vector<VariableSet>& terms() const { return terms_; }
  [[nodiscard]] std::uint64_t key() const { return key_; }
  /// How many more choices the model at its end takes.
  [[nodiscard]] int growth() const { return (removes_ ? -1 : 1) * static_cast<int>(terms_.size()); }
  [[nodiscard]] Change change() const;
  [[nodiscard]] Model model() const;
  [[nodiscard]] Rating rate(const Rating& current, std::optional<double> log_evidence) const;
  void apply() const;

 private:
  [[nodiscard]] int edit_of(const VariableSet& term) const;
  void go_back() const;

  Walker* walker_;
  bool removes_;
  std::vector<VariableSet> terms_;
  std::uint64_t key_ = 0;
};

/// The terms within a set that have edits of their own in such a space, smaller ones first.
[[nodiscard]] std::vector<VariableSet> editable_terms(const VariableSet& set, Space space);

}  // namespace primejump
