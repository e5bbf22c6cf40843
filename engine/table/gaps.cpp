#include <primejump/table/gaps.hpp>

#include <numeric>

namespace primejump {

Gaps count_gaps(const Table& table) {
  const Holes& holes = table.holes();
  Gaps gaps;
  gaps.incomplete_cases =
      std::accumulate(holes.gappy_counts.begin(), holes.gappy_counts.end(), 0.0);
  gaps.cases = table.total() + gaps.incomplete_cases;
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    std::vector<double>& seen = gaps.seen.emplace_back(table.margin({variable}));
    double& missing = gaps.missing.emplace_back();
    for (std::size_t row = 0; row < holes.gappy_counts.size(); ++row) {
      const Table::Level level = holes.gappy_columns[variable][row];
      (level == Holes::missing ? missing : seen[level]) += holes.gappy_counts[row];
    }
    gaps.missing_values += missing;
  }
  return gaps;
}

}  // namespace primejump
