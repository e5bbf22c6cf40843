#include "table/counter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "table/counting_kernels.hpp"
#include "table/words.hpp"

namespace primejump {
namespace {

constexpr std::size_t word_bits = 64;
// Up to here a variable's sets take no more memory than its column.
constexpr std::size_t most_levels = 16;
constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

double perplexity(const std::vector<double>& counts, double total) {
  double entropy = 0;
  for (const double count : counts) {
    entropy -= count > 0 ? count / total * std::log(count / total) : 0;
  }
  return std::exp(entropy);
}

}  // namespace

Counter::Counter(const Table& table) : table_(&table), first_sets_(table.variable_count()) {
  if (table.counts().empty() || !std::ranges::all_of(table.counts(), is_whole)) {
    return;
  }
  // The row behind each bit.
  std::vector<std::size_t> rows;
  const auto largest = static_cast<std::uint64_t>(std::ranges::max(table.counts()));
  for (std::uint64_t digit = 0; largest >> digit != 0; ++digit) {
    for (std::size_t row = 0; row < table.counts().size(); ++row) {
      if (((static_cast<std::uint64_t>(table.counts()[row]) >> digit) & 1U) != 0) {
        rows.push_back(row);
      }
    }
    shifts_.resize((rows.size() + word_bits - 1) / word_bits, digit);
    rows.resize(shifts_.size() * word_bits, no_row);
  }
  shifts_.resize((shifts_.size() + words_per_block - 1) / words_per_block * words_per_block);
  const std::size_t words = shifts_.size();
  cost_per_set_ = 0.006 + (static_cast<double>(words) * (has_vector_popcount() ? 0.00006 : 0.0004));

  bits_.resize(words);
  for (int variable = 0; variable < table.variable_count(); ++variable) {
    perplexities_.push_back(perplexity(table.margin({variable}), table.total()));
    const std::size_t levels = table.variables()[variable].levels.size();
    if (levels > most_levels) {
      continue;
    }
    const std::size_t first = first_sets_[variable] = bits_.size();
    bits_.resize(first + (levels * words));
    const auto column = table.column(variable);
    for (std::size_t bit = 0; bit < rows.size(); ++bit) {
      if (rows[bit] != no_row) {
        bits_[first + (column[rows[bit]] * words) + (bit / word_bits)] |= std::uint64_t{1}
                                                                          << (bit % word_bits);
      }
    }
  }
  std::fill_n(bits_.begin(), words, ~std::uint64_t{0});
}

const std::uint64_t* Counter::bits(int variable, std::size_t level) const {
  return &bits_[first_sets_[variable] + (level * shifts_.size())];
}

double Counter::cost_by_bits(const VariableSet& margin) const {
  double cells = 1;
  // Lopsided variables leave most cells empty, and empty cells are not split.
  double occupied = 4.0 * margin.size();
  for (const int variable : margin) {
    if (first_sets_[variable] == 0) {
      return std::numeric_limits<double>::infinity();
    }
    cells *= static_cast<double>(table_->variables()[variable].levels.size());
    occupied *= perplexities_[variable];
  }
  return 1.5 * std::min(cells, occupied) * cost_per_set_;
}

double Counter::cost_by_rows(const VariableSet& margin) const {
  const auto rows = static_cast<double>(table_->counts().size());
  return 0.1 + (rows * (0.0005 + (0.00003 * margin.size()))) +
         (0.002 * std::min(table_->cell_count(margin), 4 * rows));
}

double Counter::cost(const VariableSet& margin) const {
  return std::min(cost_by_bits(margin), cost_by_rows(margin));
}

void Counter::split(const std::uint64_t* rows, std::uint64_t count, std::size_t depth,
                    Workspace& workspace) const {
  const int variable = workspace.variables[depth];
  const std::size_t levels = table_->variables()[variable].levels.size();
  const bool is_last = depth + 1 == workspace.variables.size();
  std::uint64_t* shared = is_last ? nullptr : &workspace.bits[depth * shifts_.size()];
  for (std::size_t level = 0; count > 0; ++level) {
    const std::uint64_t part =
        is_last && level + 1 == levels
            ? count
            : weigh_shared_bits(rows, bits(variable, level), shifts_, shared);
    if (part > 0 && is_last) {
      workspace.counts.push_back(static_cast<double>(part));
    } else if (part > 0) {
      split(shared, part, depth + 1, workspace);
    }
    count -= part;
  }
}

std::span<const double> Counter::occupied(const VariableSet& margin, Workspace& workspace) const {
  if (margin.empty() || cost_by_bits(margin) > cost_by_rows(margin)) {
    workspace.counts = table_->occupied_margin(margin);
    return workspace.counts;
  }
  workspace.counts.clear();
  workspace.variables.assign(margin.begin(), VariableSet::end());
  workspace.bits.resize(
      std::max(workspace.bits.size(), workspace.variables.size() * shifts_.size()));
  split(bits_.data(), static_cast<std::uint64_t>(table_->total()), 0, workspace);
  return workspace.counts;
}

}  // namespace primejump
