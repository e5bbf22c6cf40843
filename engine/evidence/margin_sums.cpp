#include "evidence/margin_sums.hpp"

#include <utility>

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>

#include <primejump/error.hpp>

#include "numerics/log_rising.hpp"

namespace primejump {

struct MarginSums::Workspaces
    : tbb::enumerable_thread_specific<std::pair<Counter::Workspace, LogRising>> {};

MarginSums::MarginSums(Table table)
    : table_(std::move(table)),
      names_(table_.variable_names()),
      counter_(table_),
      workspaces_(std::make_unique<Workspaces>()) {
  for (const Variable& variable : table_.variables()) {
    if (variable.levels.size() < 2) {
      throw InputError(fmt::format(
          "the variable '{}' has a single level. Leave it out of the table.", variable.name));
    }
    levels_.push_back(static_cast<int>(variable.levels.size()));
  }
}

MarginSums::~MarginSums() = default;

double MarginSums::log_rising(const VariableSet& margin, double log_shape) const {
  auto& [counting, rising] = workspaces_->local();
  return rising.sum(log_shape, counter_.occupied(margin, counting));
}

}  // namespace primejump
