#include "loglinear/identification.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

#include <primejump/graphs/cover.hpp>

#include "loglinear/margins.hpp"

namespace primejump {
namespace {

// The products are whole numbers, so a pivot is either rounding or far above this.
constexpr double least_pivot = 1e-6;
constexpr double most_cells = 1U << 30U;

using Cell = std::vector<int>;

/// A few possible cells, on which a sum of functions of a tree's cliques is 0 only if it is on all:
/// each possible cell of each clique, completed in a way that depends on the separators alone.
class SpanningCells {
 public:
  SpanningCells(const JunctionTree& tree, const Support& support, std::span<const int> levels)
      : levels_(levels), cell_(levels.size()) {
    for (const VariableSet& variables : tree.cliques) {
      Clique& clique = cliques_.emplace_back(Clique{.variables = variables});
      const std::vector<int> impossible = support.impossible_cells(variables);
      const auto count = static_cast<int>(count_cells(levels, variables));
      for (int cell = 0; cell < count; ++cell) {
        if (!std::ranges::binary_search(impossible, cell)) {
          clique.possible.push_back(cell);
        }
      }
    }
    for (int index = 0; index + 1 < std::ssize(cliques_); ++index) {
      join(index, tree.parents[index]);
      join(tree.parents[index], index);
    }
  }

  /// Calls `action` with the levels of each, by variable.
  void for_each(const std::function<void(const Cell&)>& action) {
    for (int index = 0; index < std::ssize(cliques_); ++index) {
      for (const int cell : cliques_[index].possible) {
        complete(index, cell, -1);
        action(cell_);
      }
    }
  }

 private:
  struct Way {
    int to = 0;
    VariableSet separator;
    /// By possible cell of the separator: one of that clique's.
    std::vector<int> cells{};
  };
  struct Clique {
    VariableSet variables;
    std::vector<int> possible{};
    std::vector<Way> ways{};
  };

  void enter(const Clique& clique, int cell) {
    for (const int variable : clique.variables) {
      cell_[variable] = cell % levels_[variable];
      cell /= levels_[variable];
    }
  }

  [[nodiscard]] std::size_t number_on(const VariableSet& margin) const {
    return cell_number(margin, levels_, [&](int variable) { return cell_[variable]; });
  }

  void join(int from, int to) {
    Way way{.to = to, .separator = cliques_[from].variables & cliques_[to].variables};
    way.cells.assign(static_cast<std::size_t>(count_cells(levels_, way.separator)), -1);
    for (const int cell : cliques_[to].possible) {
      enter(cliques_[to], cell);
      // The first has the most variables at their baselines, and so the fewest statistics.
      if (int& chosen = way.cells[number_on(way.separator)]; chosen < 0) {
        chosen = cell;
      }
    }
    cliques_[from].ways.push_back(std::move(way));
  }

  void complete(int index, int cell, int from) {
    enter(cliques_[index], cell);
    for (const Way& way : cliques_[index].ways) {
      if (way.to != from) {
        complete(way.to, way.cells[number_on(way.separator)], index);
      }
    }
  }

  std::span<const int> levels_;
  std::vector<Clique> cliques_;
  Cell cell_;
};

/// Over such cells, the sum of the product of each two statistics of the tied variables.
class Products {
 public:
  Products(const Design& design, const Support& support, std::vector<VariableSet> scopes,
           const VariableSet& tied)
      : ranks_(design.parameter_count()) {
    std::vector<int> members;
    for (int number = 0; const Design::Parameter& parameter : design.parameters()) {
      if (design.terms()[parameter.term].variables.is_subset_of(tied)) {
        ranks_[number] = members.size();
        members.push_back(number);
      }
      ++number;
    }
    size_ = members.size();
    sums_.resize(size_ * size_);
    for (const VariableSet& generator : design.generators()) {
      scopes.push_back(generator & tied);
    }
    std::vector<char> holds(design.parameter_count(), 1);
    std::vector<std::size_t> held;
    SpanningCells(chordal_cover(scopes, design.levels(), most_cells).value(), support,
                  design.levels())
        .for_each([&](const Cell& cell) {
          held.assign(1, 0);
          for (std::size_t rank = 1; rank < size_; ++rank) {
            const auto& [key, term, parent, last] = design.parameters()[members[rank]];
            const bool is_one = holds[parent] != 0 && cell[last.variable] == last.level;
            holds[members[rank]] = is_one ? 1 : 0;
            if (is_one) {
              held.push_back(rank);
            }
          }
          add(held);
        });
  }

  [[nodiscard]] double of(int first, int second) const {
    return sums_[(ranks_[first] * size_) + ranks_[second]];
  }

 private:
  void add(std::span<const std::size_t> held) {
    for (const std::size_t row : held) {
      for (const std::size_t column : held) {
        ++sums_[(row * size_) + column];
      }
    }
  }

  std::vector<std::size_t> ranks_;
  std::size_t size_ = 0;
  std::vector<double> sums_;
};

/// Cholesky's method, passing over each statistic that adds nothing. The result names them by their
/// positions in the list.
std::vector<Identification::Dropped> find_dependent(std::span<const int> statistics,
                                                    const Products& products) {
  std::vector<Identification::Dropped> dropped;
  std::vector<int> kept;
  std::vector<std::vector<double>> factor;
  for (int position = 0; position < std::ssize(statistics); ++position) {
    std::vector<double> row;
    row.reserve(kept.size() + 1);
    for (std::size_t rank = 0; rank < kept.size(); ++rank) {
      row.push_back((products.of(statistics[position], statistics[kept[rank]]) -
                     std::transform_reduce(row.begin(), row.end(), factor[rank].begin(), 0.0)) /
                    factor[rank].back());
    }
    const double pivot = products.of(statistics[position], statistics[position]) -
                         std::transform_reduce(row.begin(), row.end(), row.begin(), 0.0);
    if (pivot > least_pivot) {
      row.push_back(std::sqrt(pivot));
      factor.push_back(std::move(row));
      kept.push_back(position);
      continue;
    }
    auto& aliases = dropped.emplace_back(Identification::Dropped{.parameter = position}).aliases;
    for (std::size_t rank = kept.size(); rank-- > 0;) {
      double coefficient = row[rank] / factor[rank].back();
      if (std::abs(coefficient - std::round(coefficient)) < least_pivot) {
        coefficient = std::round(coefficient);
      }
      if (coefficient != 0) {
        aliases.emplace_back(kept[rank], coefficient);
        for (std::size_t earlier = 0; earlier < rank; ++earlier) {
          row[earlier] -= coefficient * factor[rank][earlier];
        }
      }
    }
  }
  return dropped;
}

}  // namespace

// A statistic is one of the tied variables times one of the others. Those others have every
// combination of levels, so only statistics that agree on them can depend on each other.
Identification::Identification(const Design& design, const Support* support, const Model* preferred)
    : total_(design.parameter_count()) {
  if (support == nullptr) {
    return;
  }
  const std::vector<VariableSet> ties = support->ties_within(design.variables());
  if (ties.empty()) {
    return;
  }
  VariableSet tied;
  std::ranges::for_each(ties, [&](const VariableSet& tie) { tied |= tie; });
  const Products products(design, *support, ties, tied);
  std::vector<std::uint64_t> tied_keys(total_);
  std::map<std::uint64_t, std::vector<int>> families{{0, {0}}};
  for (int number = 1; number < total_; ++number) {
    const auto& [key, term, parent, last] = design.parameters()[number];
    tied_keys[number] = tied_keys[parent] + (tied.contains(last.variable) ? last.key() : 0);
    families[key - tied_keys[number]].push_back(number);
  }
  std::vector<int> statistics;
  for (auto& [key, family] : families) {
    std::ranges::sort(family, {}, [&](int number) {
      const VariableSet& term = design.terms()[design.parameters()[number].term].variables;
      const bool is_late = preferred != nullptr && !term.empty() && !preferred->contains(term);
      return std::tuple<bool, int, const VariableSet&, int>(is_late, term.size(), term, number);
    });
    statistics.resize(family.size());
    std::ranges::transform(family, statistics.begin(),
                           [&](int number) { return design.find(tied_keys[number]); });
    for (Dropped& each : find_dependent(statistics, products)) {
      each.parameter = family[each.parameter];
      for (auto& alias : each.aliases) {
        alias.first = family[alias.first];
      }
      dropped_.push_back(std::move(each));
    }
  }
  std::ranges::sort(dropped_, {}, &Dropped::parameter);
}

bool Identification::is_identified(int parameter) const {
  return !std::ranges::binary_search(dropped_, parameter, {}, &Dropped::parameter);
}

void Identification::reduce(std::span<double> parameters, int first) const {
  for (const Dropped& each : dropped_) {
    const double value = std::exchange(parameters[each.parameter - first], 0);
    for (const auto& [alias, coefficient] : each.aliases) {
      if (alias >= first) {
        parameters[alias - first] += coefficient * value;
      }
    }
  }
}

}  // namespace primejump
