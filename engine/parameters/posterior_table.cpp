#include "parameters/posterior_table.hpp"

#include <cstddef>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "evidence/conjugate.hpp"

namespace primejump {

Margins remembered_margins(Margins margins) {
  struct Memory {
    std::mutex mutex;
    std::unordered_map<VariableSet, std::vector<double>> known;
    std::size_t cells = 0;
  };
  margins.of = [count = std::move(margins.of),
                memory = std::make_shared<Memory>()](const VariableSet& variables) {
    std::unique_lock lock(memory->mutex);
    if (const auto found = memory->known.find(variables); found != memory->known.end()) {
      return found->second;
    }
    lock.unlock();
    std::vector<double> cells = count(variables);
    lock.lock();
    constexpr std::size_t most_cells = 1U << 22U;
    if (memory->cells + cells.size() <= most_cells) {
      memory->cells += cells.size();
      memory->known.try_emplace(variables, cells);
    }
    return cells;
  };
  return margins;
}

Margins posterior_margins(const Analysis& analysis) {
  return analysis.config().locating_errors([&] {
    if (analysis.config().score != ScoreKind::conjugate) {
      throw SettingError("search.score",
                         "a pseudo-likelihood gives no distribution to the parameters. Use the "
                         "conjugate score.");
    }
    const auto& score = dynamic_cast<const ConjugateScore&>(*analysis.problem().score);
    return remembered_margins(score.margins(Side::posterior));
  });
}

}  // namespace primejump
