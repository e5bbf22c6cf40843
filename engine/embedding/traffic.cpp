#include "embedding/traffic.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <primejump/error.hpp>
#include <primejump/samplers/mover.hpp>

#include "text.hpp"

namespace primejump {
namespace {

constexpr std::size_t most_ways = 4'000'000;
constexpr int replayed_draws = 16;

int bin_of(double log_ratio) {
  // The offset keeps round numbers, whose two directions may differ by rounding, off the edges.
  constexpr double bins_per_unit = 4;
  constexpr double offset = 0.4142135623730951;
  constexpr double widest = 50;
  return static_cast<int>(
      std::floor((bins_per_unit * std::clamp(log_ratio, -widest, widest)) + offset));
}

bool is_reproducible(const Move& move, const Model& model, std::uint64_t seed, int index) {
  Random first(seed, Purpose::resampling, index);
  Random second(seed, Purpose::resampling, index);
  for (int draw = 0; draw < replayed_draws; ++draw) {
    const std::optional<Proposal> one = draw_proposal(move, model, first);
    const std::optional<Proposal> other = draw_proposal(move, model, second);
    if (one.has_value() != other.has_value() ||
        (one && (one->model != other->model || one->log_hastings != other->log_hastings))) {
      return false;
    }
  }
  return true;
}

void note(std::map<Way, WayFlow>& ways, int from, int to, double log_hastings) {
  const bool is_up = from < to;
  const double log_ratio_up = is_up ? log_hastings : -log_hastings;
  const Way way{std::min(from, to), std::max(from, to), bin_of(log_ratio_up)};
  WayFlow& entry = ways[way];
  entry.way = way;
  (is_up ? entry.flow.up : entry.flow.down) += 1;
  (is_up ? entry.stated_up : entry.stated_down) = log_hastings;
  entry.flow.expected_down += 1 / (1 + std::exp(-log_ratio_up));
}

/// Each way has at most two entries, one from each of its ends.
std::vector<WayFlow> join_ends(std::vector<WayFlow> entries) {
  std::ranges::sort(entries, {}, &WayFlow::way);
  std::vector<WayFlow> ways;
  for (const WayFlow& entry : entries) {
    if (ways.empty() || ways.back().way != entry.way) {
      ways.push_back(entry);
    } else {
      ways.back().flow += entry.flow;
      ways.back().stated_up += entry.stated_up;
      ways.back().stated_down += entry.stated_down;
    }
  }
  return ways;
}

}  // namespace

Flow& Flow::operator+=(const Flow& other) {
  up += other.up;
  down += other.down;
  expected_down += other.expected_down;
  return *this;
}

// Chernoff's bound, which also holds where the probabilities differ (Hoeffding, 1963).
double Flow::surprise() const {
  const auto part = [](double count, double expected) {
    constexpr double least_expected = 1e-15;
    return count > 0 ? count * std::log(count / std::max(expected, least_expected)) : 0;
  };
  return part(down, expected_down) + part(up, total() - expected_down);
}

Traffic measure_traffic(std::span<const Model> models, const Move& move, std::int64_t draws,
                        std::uint64_t seed, const std::stop_token& stop) {
  std::unordered_map<Model, int> places;
  for (const Model& model : models) {
    places.emplace(model, static_cast<int>(places.size()));
  }
  std::vector<Traffic> parts(models.size());
  std::atomic<std::size_t> way_count = 0;
  tbb::parallel_for(0, static_cast<int>(models.size()), [&](int from) {
    const auto goes_on = [&] {
      return !stop.stop_requested() && !tbb::is_current_task_group_canceling();
    };
    Traffic& part = parts[from];
    if (goes_on() && !is_reproducible(move, models[from], seed, from)) {
      part.unreproducible = from;
    }
    Random random(seed, Purpose::chain, from);
    std::map<Way, WayFlow> ways;
    // A Poisson number of draws makes the counts of all ways independent.
    double clock = random.exponential();
    while (clock < static_cast<double>(draws) && goes_on()) {
      clock += random.exponential();
      ++part.proposals;
      const std::optional<Proposal> proposal = draw_proposal(move, models[from], random);
      if (const auto to = proposal ? places.find(proposal->model) : places.end();
          to != places.end()) {
        note(ways, from, to->second, proposal->log_hastings);
      }
    }
    way_count += ways.size();
    if (way_count > most_ways) {
      throw SettingError(
          "moves", fmt::format("the move '{}' joins more than {} pairs of models, which is too "
                               "many to check. Give a problem with fewer variables.",
                               move.name, with_commas(most_ways)));
    }
    part.ways.reserve(ways.size());
    for (const auto& [way, entry] : ways) {
      part.ways.push_back(entry);
    }
  });
  Traffic traffic;
  for (const Traffic& part : parts) {
    traffic.ways.insert(traffic.ways.end(), part.ways.begin(), part.ways.end());
    traffic.proposals += part.proposals;
    traffic.unreproducible = traffic.unreproducible ? traffic.unreproducible : part.unreproducible;
  }
  traffic.ways = join_ends(std::move(traffic.ways));
  return traffic;
}

}  // namespace primejump
