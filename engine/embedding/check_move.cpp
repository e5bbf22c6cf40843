#include <primejump/embedding/check_move.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>

#include <fmt/core.h>
#include <boost/pending/disjoint_sets.hpp>

#include <primejump/error.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/samplers/mover.hpp>

#include "embedding/traffic.hpp"
#include "search/settings.hpp"
#include "supervisor.hpp"
#include "text.hpp"

namespace primejump {
namespace {

using Kind = MoveFault::Kind;

constexpr std::size_t most_models = 40'000;
constexpr std::int64_t usual_proposals = 1'000'000;
constexpr std::int64_t least_usual_draws = 1000;
constexpr double false_alarm_rate = 1e-6;
// A way that is taken this often, and never back, is caught by itself.
constexpr double telling_count = 50;

/// Sorted from the smallest up, so that like errors point the same way.
std::vector<Model> list_models(const Problem& problem) {
  std::optional<std::vector<Model>> models = enumerate_models(make_space(problem), most_models);
  if (!models) {
    throw SettingError(
        "search.space",
        fmt::format("a move is checked on every model, and this space has more than {}. Give a "
                    "problem with fewer variables; four or five show most faults.",
                    with_commas(most_models)));
  }
  std::vector<std::pair<std::size_t, Model>> sized;
  sized.reserve(models->size());
  for (Model& model : *models) {
    const std::size_t size = problem.space == Space::hierarchical
                                 ? terms_of(model.generators()).size()
                                 : static_cast<std::size_t>(model.edge_count());
    sized.emplace_back(size, std::move(model));
  }
  std::ranges::sort(sized);
  std::ranges::transform(sized, models->begin(), [](auto& entry) { return entry.second; });
  return std::move(*models);
}

/// Ways that are tested together.
struct Pool {
  Flow flow{};
  /// The most surprising of them.
  const WayFlow* example = nullptr;
};

/// Each way alone, which finds a rare fault, and with those like it, which finds a slight one.
std::vector<Pool> pool_ways(std::span<const WayFlow> ways, std::span<const Model> models) {
  std::vector<int> edges(models.size());
  std::ranges::transform(models, edges.begin(), &Model::edge_count);
  std::vector<Pool> pools;
  std::map<std::array<int, 3>, Pool> alike;
  for (const WayFlow& entry : ways) {
    pools.push_back({.flow = entry.flow, .example = &entry});
    const auto [lower, upper, bin] = entry.way;
    for (const auto& key : {std::array{edges[lower], edges[upper], bin}, std::array{-1, -1, bin}}) {
      Pool& pool = alike[key];
      pool.flow += entry.flow;
      if (pool.example == nullptr || entry.flow.surprise() > pool.example->flow.surprise()) {
        pool.example = &entry;
      }
    }
  }
  std::ranges::for_each(alike, [&](const auto& entry) { pools.push_back(entry.second); });
  return pools;
}

class Judge {
 public:
  Judge(std::span<const Model> models, std::span<const std::string> names, const Traffic& traffic)
      : models_(models), names_(names), ways_(traffic.ways) {}

  /// The plainest fault of each kind.
  [[nodiscard]] std::vector<MoveFault> find_imbalances() const {
    const std::vector<Pool> pools = pool_ways(ways_, models_);
    const double limit = std::log(2 * static_cast<double>(pools.size()) / false_alarm_rate);
    std::map<Kind, const Pool*> worst;
    // One way makes a clearer report than a pool, so those come first.
    const auto plainness = [](const Pool* pool) {
      return std::pair(is_single(*pool), pool->flow.surprise());
    };
    for (const Pool& pool : pools) {
      if (pool.flow.surprise() > limit) {
        const Pool*& held = worst.try_emplace(kind_of(pool), &pool).first->second;
        held = plainness(&pool) > plainness(held) ? &pool : held;
      }
    }
    // Pools that hold ways without a way back are off balance for that reason alone.
    if (worst.size() == 2 && !is_single(*worst[Kind::wrong_ratio])) {
      worst.erase(Kind::wrong_ratio);
    }
    std::vector<MoveFault> faults;
    faults.reserve(worst.size());
    for (const auto& [kind, pool] : worst) {
      faults.push_back(describe(kind, *pool));
    }
    return faults;
  }

  [[nodiscard]] MoveFault describe_unreproducible(int place) const {
    return {
        .kind = Kind::not_reproducible,
        .message = fmt::format("From {}, the same random stream gave different proposals. Draw "
                               "only from the Random that the move is given, and keep no state.",
                               written(models_[place])),
        .from = models_[place]};
  }

 private:
  static bool is_single(const Pool& pool) {
    return pool.flow.total() == pool.example->flow.total();
  }
  static bool is_one_way(const Flow& flow) { return flow.up == 0 || flow.down == 0; }

  [[nodiscard]] std::string written(const Model& model) const {
    return format_generators(model.generators(), names_);
  }

  /// Between the two models of a way, whatever the stated ratio.
  [[nodiscard]] WayFlow whole_pair(const Way& way) const {
    WayFlow whole{.way = way, .flow = {}};
    const auto ends = [](const WayFlow& entry) {
      return std::pair(entry.way.lower, entry.way.upper);
    };
    for (const WayFlow& entry : std::ranges::equal_range(ways_, ends(whole), {}, ends)) {
      whole.flow += entry.flow;
      whole.stated_up = entry.flow.up > 0 ? entry.stated_up : whole.stated_up;
      whole.stated_down = entry.flow.down > 0 ? entry.stated_down : whole.stated_down;
    }
    return whole;
  }

  [[nodiscard]] Kind kind_of(const Pool& pool) const {
    return is_one_way(pool.flow) && is_one_way(whole_pair(pool.example->way).flow)
               ? Kind::irreversible
               : Kind::wrong_ratio;
  }

  [[nodiscard]] MoveFault describe(Kind kind, const Pool& pool) const {
    const WayFlow& example = *pool.example;
    const WayFlow pair = whole_pair(example.way);
    const bool is_up = example.flow.up > 0;
    // A way that is empty on one side has its way back under another stated ratio, if anywhere.
    const bool is_split = kind == Kind::wrong_ratio && is_one_way(pool.flow);
    const Flow& counted_flow = is_split ? pair.flow : pool.flow;
    const double there = is_up ? counted_flow.up : counted_flow.down;
    const double back = is_up ? counted_flow.down : counted_flow.up;
    MoveFault fault{.kind = kind,
                    .message = {},
                    .from = models_[is_up ? example.way.lower : example.way.upper],
                    .to = models_[is_up ? example.way.upper : example.way.lower],
                    .stated_log_hastings = is_up ? example.stated_up : example.stated_down,
                    .observed_log_hastings = std::log(back / there)};
    const std::string way = fmt::format(
        "From {} to {}{}, it went {}", written(fault.from), written(fault.to),
        is_single(pool) || is_split ? "" : ", and on ways like it", counted(there, "time"));
    if (kind == Kind::irreversible) {
      fault.message = fmt::format(
          "The move cannot be undone. {} and never came back, which its log Hastings ratio of "
          "{:.3g} does not allow. Propose the way back too, or return nothing where there is none.",
          way, fault.stated_log_hastings);
    } else {
      const std::string stated_back =
          is_split ? fmt::format(", and {:.3f} for the way back, which must be its negative",
                                 is_up ? pair.stated_down : pair.stated_up)
                   : "";
      fault.message = fmt::format(
          "The Hastings ratio is wrong. {} and came back {}, so log_hastings should be about "
          "{:.3f}; the move states {:.3f}{}. It is log q(back) - log q(there).",
          way, counted(back, "time"), fault.observed_log_hastings, fault.stated_log_hastings,
          stated_back);
    }
    return fault;
  }

  std::span<const Model> models_;
  std::span<const std::string> names_;
  std::span<const WayFlow> ways_;
};

std::int64_t count_classes(std::span<const WayFlow> ways, std::size_t model_count) {
  boost::disjoint_sets_with_storage<> classes(model_count);
  auto count = static_cast<std::int64_t>(model_count);
  for (const auto& [way, flow, up, down] : ways) {
    if (flow.up > 0 && flow.down > 0 &&
        classes.find_set(way.lower) != classes.find_set(way.upper)) {
      classes.union_set(way.lower, way.upper);
      --count;
    }
  }
  return count;
}

MoveCheck judge_traffic(std::span<const Model> models, std::span<const std::string> names,
                        const Traffic& traffic) {
  double moving = 0;
  double telling = 0;
  for (const WayFlow& entry : traffic.ways) {
    moving += entry.flow.total();
    telling += entry.flow.total() >= telling_count ? entry.flow.total() : 0;
  }
  const Judge judge(models, names, traffic);
  MoveCheck check{.faults = judge.find_imbalances(),
                  .models = std::ssize(models),
                  .proposals = traffic.proposals,
                  .moving_share = moving / std::max(static_cast<double>(traffic.proposals), 1.0),
                  .classes = count_classes(traffic.ways, models.size())};
  if (traffic.unreproducible) {
    check.faults.push_back(judge.describe_unreproducible(*traffic.unreproducible));
  }
  if (moving == 0) {
    check.faults.push_back({.kind = Kind::never_moves,
                            .message = "The move never proposed another model of the space. See "
                                       "that its models are of the problem's kind, and meet "
                                       "require, forbid and max_order."});
  } else if (check.passed() && 2 * telling < moving) {
    check.faults.push_back({.kind = Kind::inconclusive,
                            .message = "Most pairs of models were proposed too seldom to judge. "
                                       "Raise draws, or give a problem with fewer variables."});
  }
  return check;
}

}  // namespace

std::string MoveCheck::summary() const {
  std::string text =
      fmt::format("{}: {} from {}, of which {:.0f}% were another model of the space.",
                  passed() ? "Passed" : "Failed", counted(proposals, "proposal"),
                  counted(models, "model"), 100 * moving_share);
  if (passed()) {
    text += classes == 1 ? std::string(" The move reaches every model by itself.")
                         : fmt::format(
                               " The move needs others beside it, since it divides the "
                               "space into {} classes.",
                               with_commas(classes));
  }
  constexpr std::size_t most_lines = 12;
  text = wrap(text, most_lines);
  for (const MoveFault& fault : faults) {
    text += wrap(fault.message, most_lines, "  ");
  }
  return text;
}

MoveCheck check_move(const Problem& problem, const Move& move, const MoveCheckOptions& options) {
  check_resources(options.threads, 1);
  check_moves({&move, 1}, 1);
  if (options.draws && *options.draws < 1) {
    throw SettingError(
        "draws",
        fmt::format("{} is out of range. Give 1 or more, or leave it unset.", *options.draws));
  }
  const std::vector<Model> models = list_models(problem);
  const std::int64_t draws = options.draws.value_or(
      std::max(usual_proposals / std::max<std::int64_t>(std::ssize(models), 1), least_usual_draws));
  Traffic traffic;
  Supervisor supervisor(options.threads, std::nullopt, 1, {});
  supervisor.run(
      [&] { traffic = measure_traffic(models, move, draws, options.seed, options.stop); });
  if (options.stop.stop_requested()) {
    // Models that were not reached would seem to have no way back.
    return {.faults = {{.kind = Kind::inconclusive, .message = "The check was interrupted."}},
            .models = std::ssize(models),
            .proposals = traffic.proposals};
  }
  return judge_traffic(models, problem.score->variable_names(), traffic);
}

}  // namespace primejump
