#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "loglinear/margins.hpp"

namespace primejump {

/// The saturated model of one margin. Each vector has an entry for each cell.
struct Saturated {
  std::vector<int> shape;
  std::vector<double> cells;
  /// Of the parameter that has the cell's levels: its key, its statistic and its estimate.
  std::vector<std::uint64_t> keys{};
  std::vector<double> statistics{};
  std::vector<double> parameters{};
  /// Over the possible cells.
  double stirling_error = 0;
  double smallest_cell = 0;
};

/// The margins of one table that fits have asked for. For one thread at a time.
class SaturatedCache {
 public:
  /// The margins must outlive this.
  explicit SaturatedCache(const Margins& margins, std::size_t most_bytes = std::size_t{1} << 26U)
      : margins_(&margins), most_bytes_(most_bytes) {}

  [[nodiscard]] const Margins& margins() const { return *margins_; }
  /// Valid until trim().
  [[nodiscard]] const Saturated& of(const VariableSet& variables);
  /// Forgets everything if it holds too much.
  void trim();

 private:
  const Margins* margins_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::unordered_map<VariableSet, Saturated> known_;
};

}  // namespace primejump
