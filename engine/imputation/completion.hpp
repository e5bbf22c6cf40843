#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <primejump/samplers/random.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// A value for every gap of a table. Its cases are the rows with gaps, each repeated by its count.
class Completion {
 public:
  /// The most values, missing or not, that those cases can have between them.
  static constexpr double most_values = 2e8;

  /// Gaps of one case that are filled together: one, or those that impossible cells tie.
  struct Site {
    int case_number = 0;
    /// An index into kinds().
    int kind = 0;
  };

  /// Fills the gaps at random, in proportion to how often each level was seen. The table must
  /// outlive this. Throws SettingError if it is too large.
  Completion(const Table& table, Random& random);

  [[nodiscard]] const Table& incomplete() const { return *layout_->table; }
  /// In order of case.
  [[nodiscard]] std::span<const Site> sites() const { return layout_->sites; }
  [[nodiscard]] std::span<const VariableSet> kinds() const { return layout_->kinds; }
  /// By variable.
  [[nodiscard]] std::span<Table::Level> levels(int case_number) {
    return std::span(levels_).subspan(case_number * width(), width());
  }

  /// The level in each gap, by case and then by variable.
  [[nodiscard]] std::vector<double> values() const;
  void assign(std::span<const double> values);

  /// The complete cases and these. Its only holes are the impossible cells.
  [[nodiscard]] Table table() const;

 private:
  struct Layout {
    const Table* table = nullptr;
    std::vector<Site> sites{};
    std::vector<VariableSet> kinds{};
    /// Positions in the levels.
    std::vector<std::size_t> gaps{};
  };

  [[nodiscard]] std::size_t width() const { return layout_->table->variables().size(); }
  void fill_at_random(Random& random);

  std::shared_ptr<const Layout> layout_;
  std::vector<Table::Level> levels_;
};

}  // namespace primejump
