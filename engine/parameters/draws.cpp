#include "parameters/draws.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <primejump/error.hpp>

#include "loglinear/support.hpp"
#include "parameters/saturated_piece.hpp"
#include "parameters/zeros.hpp"
#include "text.hpp"

namespace primejump {

PieceMaker conjugate_draws(std::uint64_t seed, Purpose purpose, ChainEffort effort) {
  return [seed, purpose, effort = std::move(effort)](const PieceOrder& order) {
    Random random(seed, purpose, order.stream);
    return order.piece.component.is_saturated()
               ? draw_saturated_piece(order.piece, order.margins, order.count, random)
               : draw_prime_piece(order.piece, order.margins, order.count, effort, random);
  };
}

DrawPlan::Family DrawPlan::lay_out(const DrawRequest& request) {
  Family family{.model = request.model};
  const Support* support = request.margins->support.get();
  double tied = 0;
  for (ModelPiece& piece : support != nullptr ? pieces_of(*request.model, support->ties())
                                              : pieces_of(*request.model)) {
    const auto [entry, is_new] = piece_numbers_.try_emplace({request.margins, std::move(piece)},
                                                            static_cast<int>(pieces_.size()));
    if (is_new) {
      const ModelPiece& kept = entry->first.second;
      pieces_.push_back({&kept, request.margins, drawing_cost(kept, *request.margins)});
      family.cost.first += pieces_.back().cost.first;
    }
    const PieceCost& cost = pieces_[entry->second].cost;
    family.pieces.push_back(entry->second);
    family.cost.first += 1.5 + (0.05 * cost.parameters);
    family.cost.each += cost.each;
    family.cost.parameters += cost.parameters;
    if (support != nullptr) {
      const VariableSet shared = entry->first.second.component.variables & support->variables();
      tied += std::min(cost.parameters, request.margins->cell_count(shared)) - 1;
    }
  }
  // Finding the identified parameters takes a matrix of those of the tied variables.
  constexpr double most_tied = 3000;
  family.cost.first += tied * (2 + (0.01 * tied));
  family.cost.each = tied > most_tied ? HUGE_VAL : family.cost.each;
  return family;
}

bool DrawPlan::add(const DrawRequest& request, double most_parameters) {
  auto entry = family_numbers_.find({request.margins, *request.model});
  if (entry == family_numbers_.end()) {
    Family family = lay_out(request);
    if (!std::isfinite(family.cost.each) || family.cost.parameters > most_parameters) {
      return false;
    }
    setup_cost_ += family.cost.first;
    entry = family_numbers_.try_emplace({request.margins, *request.model}, family_count()).first;
    families_.push_back(std::move(family));
  }
  requests_.emplace_back(request, entry->second);
  repeated_cost_ += families_[entry->second].cost.each;
  value_count_ += families_[entry->second].cost.parameters;
  return true;
}

/// Makes the pieces of a plan, and adds them up.
class DrawPlan::Assembly {
 public:
  explicit Assembly(const DrawPlan& plan)
      : plan_(&plan), batches_(plan.pieces_.size()), members_(plan.families_.size()) {
    auto requests = plan.requests_;
    std::ranges::sort(requests, {}, [](const auto& entry) { return entry.first.position; });
    for (const auto& [request, family] : requests) {
      members_[family].push_back(static_cast<int>(result_.draws.size()));
      result_.draws.push_back({.family = family,
                               .chain = request.chain,
                               .position = request.position,
                               .weight = request.weight});
      total_weight_ += request.weight;
      std::vector<int>& turns = turns_.emplace_back();
      for (const int piece : plan.families_[family].pieces) {
        std::vector<Batch>& own = batches_[piece];
        if (own.empty() || own.back().count == longest_chain) {
          own.emplace_back();
        }
        turns.push_back((static_cast<int>(own.size() - 1) * longest_chain) + own.back().count++);
        own.back().weight += request.weight;
      }
    }
  }

  // Threads take the pieces in order, so a stop leaves the earliest requests whole.
  void make_pieces(const PieceMaker& make, const std::stop_token& stop) {
    std::vector<std::pair<int, Batch*>> tasks;
    for (int piece = 0; piece < std::ssize(batches_); ++piece) {
      for (Batch& batch : batches_[piece]) {
        tasks.emplace_back(piece, &batch);
      }
    }
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int /*worker*/) {
      for (std::size_t task = next++; task < tasks.size() && !stop.stop_requested();
           task = next++) {
        const Shared& shared = plan_->pieces_[tasks[task].first];
        Batch& batch = *tasks[task].second;
        batch.values = make({.piece = *shared.piece,
                             .margins = *shared.margins,
                             .count = batch.count,
                             .share = batch.weight / total_weight_,
                             .stream = task});
      }
    });
  }

  ParameterDraws finish() && {
    number_parameters();
    result_.families.resize(members_.size());
    tbb::enumerable_thread_specific<std::vector<int>> places(result_.design.parameter_count(), -1);
    tbb::parallel_for(std::size_t{0}, members_.size(), [&](std::size_t family) {
      if (std::ranges::none_of(plan_->families_[family].pieces,
                               [&](int piece) { return numbers_[piece].empty(); })) {
        glue(family, places.local());
      }
    });
    std::erase_if(result_.draws, [](const auto& draw) { return draw.values.empty(); });
    return std::move(result_);
  }

 private:
  struct Batch {
    int count = 0;
    double weight = 0;
    PieceValues values{};
  };

  [[nodiscard]] bool is_made(std::size_t piece) const {
    return !batches_[piece].empty() &&
           std::ranges::none_of(batches_[piece],
                                [](const Batch& batch) { return batch.values.rows.empty(); });
  }

  void number_parameters() {
    std::vector<VariableSet> generators;
    for (std::size_t piece = 0; piece < batches_.size(); ++piece) {
      if (is_made(piece)) {
        const std::vector<VariableSet>& own = batches_[piece].front().values.generators;
        generators.insert(generators.end(), own.begin(), own.end());
      }
    }
    result_.levels =
        std::make_shared<const std::vector<int>>(plan_->pieces_.front().margins->levels);
    result_.design.assign(generators, *result_.levels);
    result_.support = plan_->pieces_.front().margins->support;
    result_.masks = log_masks(*plan_->pieces_.front().margins, result_.design.variables());
    numbers_.resize(batches_.size());
    for (std::size_t piece = 0; piece < batches_.size(); ++piece) {
      if (is_made(piece)) {
        for (const std::uint64_t key : batches_[piece].front().values.keys) {
          numbers_[piece].push_back(result_.design.find(key));
        }
      }
    }
  }

  // `places` is -1 for every parameter, before and after.
  void glue(std::size_t index, std::vector<int>& places) {
    const std::vector<int>& pieces = plan_->families_[index].pieces;
    ParameterDraws::Family& family = result_.families[index];
    for (const int piece : pieces) {
      const std::vector<VariableSet>& own = batches_[piece].front().values.generators;
      family.generators.insert(family.generators.end(), own.begin(), own.end());
      std::ranges::copy_if(numbers_[piece], std::back_inserter(family.numbers),
                           [&](int number) { return std::exchange(places[number], 0) < 0; });
    }
    if (result_.support) {
      family.model = *plan_->families_[index].model;
      std::ranges::for_each(
          result_.masks, [&](const Factor& mask) { family.generators.push_back(mask.variables); });
    }
    std::ranges::sort(family.numbers);
    const std::size_t size = family.numbers.size();
    for (std::size_t place = 0; place < size; ++place) {
      places[family.numbers[place]] = static_cast<int>(place);
    }
    const auto add = [&](std::vector<double>& sums, int piece, std::span<const double> values) {
      sums.resize(size);
      for (std::size_t own = 0; own < values.size(); ++own) {
        sums[places[numbers_[piece][own]]] += values[own];
      }
    };
    for (std::size_t rank = 0; rank < pieces.size(); ++rank) {
      const int piece = pieces[rank];
      add(family.means, piece, batches_[piece].front().values.means);
      add(family.variances, piece, batches_[piece].front().values.variances);
      for (const int member : members_[index]) {
        const int turn = turns_[member][rank];
        const PieceValues& values = batches_[piece][turn / longest_chain].values;
        const std::size_t width = values.keys.size();
        const auto row = std::span(values.rows)
                             .subspan((turn % longest_chain * width) % values.rows.size(), width);
        add(result_.draws[member].values, piece, row);
        if (values.means.empty()) {
          add(result_.draws[member].simulated, piece, row);
        }
      }
    }
    std::ranges::for_each(family.numbers, [&](int number) { places[number] = -1; });
  }

  const DrawPlan* plan_;
  // By piece. It has numbers once it is made.
  std::vector<std::vector<Batch>> batches_;
  std::vector<std::vector<int>> numbers_;
  // The draws of each family.
  std::vector<std::vector<int>> members_;
  // By draw, for each piece of its family: which of that piece's draws it takes.
  std::vector<std::vector<int>> turns_;
  double total_weight_ = 0;
  ParameterDraws result_;
};

ParameterDraws DrawPlan::run(const PieceMaker& make, const std::stop_token& stop) const {
  Assembly assembly(*this);
  assembly.make_pieces(make, stop);
  return std::move(assembly).finish();
}

ParameterDraws draw_parameters(const Model& model, const Margins& margins,
                               const DrawOptions& options) {
  constexpr double most_parameters = 200'000;
  constexpr double usual_values = 1U << 23U;
  constexpr double most_values = 1U << 27U;
  DrawPlan plan;
  if (!plan.add({.model = &model, .margins = &margins}, most_parameters)) {
    throw InputError(fmt::format(
        "the model is too large: it has more than {} parameters, or a prime component that is too "
        "tangled to sum over. Choose smaller generators, or merge levels.",
        with_commas(most_parameters)));
  }
  const double width = plan.value_count();
  if (options.draws * width > most_values) {
    throw SettingError(
        "parameters.draws",
        fmt::format("{} draws of this model would not fit in memory. Give at most {}.",
                    options.draws, std::floor(most_values / width)));
  }
  const int count = options.draws > 0
                        ? options.draws
                        : 200 * static_cast<int>(std::clamp(usual_values / width / 200, 1.0, 20.0));
  for (int position = 1; position < count; ++position) {
    plan.add({.model = &model, .margins = &margins, .position = position}, most_parameters);
  }
  ParameterDraws draws =
      plan.run(conjugate_draws(options.seed, options.purpose,
                               {.most_work = options.most_work / count, .stop = options.stop}),
               options.stop);
  keep_identified(draws);
  return draws;
}

}  // namespace primejump
