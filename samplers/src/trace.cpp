#include <primejump/samplers/trace.hpp>

#include <algorithm>

namespace primejump {

void Trace::record(const Walker& walker, const Rating& rating) {
  if (draws_.size() == capacity_) {
    keep(2, capacity_ / 2);
    stride_ *= 2;
  }
  const auto [entry, is_new] = index_by_key_.try_emplace(walker.key(), models_.size());
  if (is_new) {
    models_.push_back({.model = walker.model(),
                       .log_evidence = rating.log_evidence,
                       .log_prior = rating.log_prior});
    keys_.push_back(walker.key());
  }
  draws_.push_back(entry->second);
}

void Trace::expect(std::int64_t offers) {
  while (offered_ == 1 && offers / stride_ >= static_cast<std::int64_t>(capacity_)) {
    stride_ *= 2;
  }
}

void Trace::keep(std::size_t step, std::size_t count) {
  std::vector<int> renumbered(models_.size(), -1);
  std::vector<ScoredModel> models;
  std::vector<std::uint64_t> keys;
  index_by_key_.clear();
  for (std::size_t draw = 0; draw < count; ++draw) {
    const int old_index = draws_[draw * step];
    if (renumbered[old_index] < 0) {
      renumbered[old_index] = static_cast<int>(models.size());
      index_by_key_.emplace(keys_[old_index], models.size());
      models.push_back(std::move(models_[old_index]));
      keys.push_back(keys_[old_index]);
    }
    draws_[draw] = renumbered[old_index];
  }
  draws_.resize(count);
  models_ = std::move(models);
  keys_ = std::move(keys);
}

void Trace::shorten(std::int64_t offered, std::int64_t stride) {
  if (offered != offered_ || stride != stride_) {
    keep(stride / stride_, (offered + stride - 1) / stride);
    offered_ = offered;
    stride_ = stride;
  }
}

void align(std::vector<Trace>& traces) {
  const auto offered = std::ranges::min_element(traces, {}, &Trace::offered)->offered();
  const auto stride = std::ranges::max_element(traces, {}, &Trace::stride)->stride();
  for (Trace& trace : traces) {
    trace.shorten(offered, stride);
  }
}

}  // namespace primejump
