#pragma once

#include <memory>
#include <string>
#include <vector>

#include <primejump/evidence/conjugate_score.hpp>

#include "evidence/symptoms.hpp"
#include "loglinear/margins.hpp"

namespace primejump {

/// The two constants whose ratio is a component's evidence.
enum class Side { posterior, prior };

class ConjugateScore final : public Score {
 public:
  /// A component that is not saturated can be scored up to these sizes.
  static constexpr int most_cells = 1 << 20;
  static constexpr int most_parameters = 1500;

  ConjugateScore(Table table, const ConjugateOptions& options);
  ConjugateScore(const ConjugateScore&) = delete;
  ConjugateScore(ConjugateScore&&) = delete;
  ConjugateScore& operator=(const ConjugateScore&) = delete;
  ConjugateScore& operator=(ConjugateScore&&) = delete;
  ~ConjugateScore() override;

  [[nodiscard]] const std::vector<std::string>& variable_names() const override { return names_; }
  [[nodiscard]] double log_evidence(const Component& component) const override;
  [[nodiscard]] double cost(const Component& component) const override;

  [[nodiscard]] const Margins& margins(Side side) const {
    return side == Side::prior ? prior_ : posterior_;
  }
  /// Of a component that can be scored and is not saturated. Safe to call from several threads.
  [[nodiscard]] Symptoms symptoms(const Component& component, Side side) const;

 private:
  struct Workspaces;

  [[nodiscard]] double saturated_log_evidence(const VariableSet& variables) const;
  /// Lists the component's terms, unless it is too large.
  [[nodiscard]] bool lay_out(const Component& component, Design& design) const;

  Table table_;
  double alpha_;
  std::vector<std::string> names_;
  Margins prior_;
  Margins posterior_;
  std::unique_ptr<Workspaces> workspaces_;
};

/// The sentence that gives the limits on a component.
[[nodiscard]] std::string describe_size_limit();

}  // namespace primejump
