#include "joint/directions.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "loglinear/identification.hpp"
#include "numerics/cholesky.hpp"

namespace primejump {
namespace {

// What an entry of a cache takes beside its tables.
constexpr std::size_t entry_bytes = 200;

}  // namespace

void Directions::trim() {
  if (bytes_ > most_bytes_) {
    jumps_.clear();
    leaps_.clear();
    layouts_.clear();
    volumes_.clear();
    indices_.clear();
    bytes_ = 0;
  }
}

double Directions::log_prior_volume(const Model& model) {
  const auto [entry, is_new] = volumes_.try_emplace(model);
  if (is_new) {
    const Margins& prior = prior_fitter_.cache().margins();
    Design design;
    design.assign(prior.support->ties().complete(model).generators(), prior.levels);
    const Identification identification(design, prior.support.get());
    metric_->grid().list_parameter_cells(design, parameters_);
    std::erase_if(parameters_, [&](const int& cell) {
      return !identification.is_identified(static_cast<int>(&cell - parameters_.data()));
    });
    entry->second =
        !metric_->factor(parameters_, 0, factor_)
            ? std::numeric_limits<double>::quiet_NaN()
            : prior_fitter_.fit(design).log_constant +
                  log_determinant_of_factor(factor_, static_cast<int>(parameters_.size()));
    bytes_ += entry_bytes + (sizeof(VariableSet) * model.generators().size());
  }
  return entry->second;
}

Directions::Jump Directions::make_jump(const Model& smaller, std::span<const VariableSet> added) {
  parameters_.clear();
  metric_->list_parameters(smaller.generators(), parameters_);
  const std::size_t listed = parameters_.size();
  metric_->list_parameters(added, parameters_);
  bytes_ += entry_bytes;
  const std::size_t length = metric_->weights().size();
  if (parameters_.size() > most_parameters) {
    return {.is_oversized = true, .leaves_space = true};
  }
  const bool is_small = (parameters_.size() - listed) * length <= most_jump_values;
  const auto kept = is_small ? metric_->factor(parameters_, listed, factor_) : std::nullopt;
  if (!kept) {
    return {.is_oversized = true};
  }
  const std::size_t first_new = *kept;
  const std::size_t size = parameters_.size();
  Jump jump{.tables = CellValues((size - first_new) * length)};
  for (std::size_t index = first_new; index < size; ++index) {
    coefficients_.assign(size, 0);
    coefficients_[index] = 1;
    solve_upper(factor_, coefficients_);
    jump.log_jacobian += std::log(coefficients_[index]);
    jump.reaches.push_back(
        metric_->spread(parameters_, coefficients_,
                        std::span(jump.tables).subspan((index - first_new) * length, length)));
  }
  if (prior_fitter_.cache().margins().support) {
    std::vector<VariableSet> terms = smaller.generators();
    terms.insert(terms.end(), added.begin(), added.end());
    jump.log_jacobian = log_prior_volume(smaller) -
                        log_prior_volume(Model(smaller.variable_count(), std::move(terms)));
    jump.is_oversized = std::isnan(jump.log_jacobian);
  }
  bytes_ += sizeof(double) * jump.tables.size();
  return jump;
}

const Directions::Jump& Directions::jump(Walker& walker, int edit) {
  const bool removes = walker.removes(edit);
  const std::uint64_t other = walker.key_after(edit);
  const std::uint64_t key =
      removes ? mix_bits(other) ^ walker.key() : mix_bits(walker.key()) ^ other;
  if (const auto found = jumps_.find(key); found != jumps_.end()) {
    return found->second;
  }
  trim();
  const Change change = walker.change(edit);
  return jumps_[key] = make_jump(removes ? walker.model_after(edit) : walker.model(), change.terms);
}

const Directions::Leap& Directions::leap(const Walker& walker, std::uint64_t key,
                                         const std::function<const Walker&()>& destination) {
  key ^= mix_bits(walker.key());
  if (const auto found = leaps_.find(key); found != leaps_.end()) {
    return found->second;
  }
  trim();
  const Model from = walker.model();
  const Model to = destination().model();
  std::vector<VariableSet> overlaps;
  for (const VariableSet& first : from.generators()) {
    for (const VariableSet& second : to.generators()) {
      overlaps.push_back(first & second);
    }
  }
  const Model shared(from.variable_count(), std::move(overlaps));
  return leaps_[key] = {.down = make_jump(shared, from.generators()),
                        .up = make_jump(shared, to.generators())};
}

Directions::Layout& Directions::find_layout(const Walker& walker) {
  if (const auto found = layouts_.find(walker.key()); found != layouts_.end()) {
    return found->second;
  }
  trim();
  Layout& made = layouts_[walker.key()] = {.generators = walker.model().generators()};
  bytes_ += entry_bytes + (sizeof(VariableSet) * made.generators.size());
  return made;
}

const Directions::Layout& Directions::with_factor(const Walker& walker) {
  Layout& layout = find_layout(walker);
  if (layout.parameters.empty()) {
    metric_->list_parameters(layout.generators, layout.parameters);
    if (layout.parameters.size() > most_parameters ||
        !metric_->factor(layout.parameters, 0, layout.factor)) {
      layout.factor.clear();
    }
    bytes_ += sizeof(double) * (layout.parameters.size() + layout.factor.size());
  }
  return layout;
}

const std::vector<int>& Directions::margin_index(const VariableSet& margin) {
  std::vector<int>& index = indices_[margin];
  if (index.empty()) {
    metric_->grid().index_margin(margin, index);
    bytes_ += entry_bytes + (sizeof(int) * index.size());
  }
  return index;
}

}  // namespace primejump
