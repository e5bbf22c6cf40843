#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "evidence/conjugate.hpp"
#include "imputation/completion.hpp"

namespace primejump {

/// The fits of prime components to one completed table.
class FittedComponents {
 public:
  /// The score must outlive this.
  explicit FittedComponents(const ConjugateScore& score) : score_(&score) {}

  [[nodiscard]] const ConjugateScore& score() const { return *score_; }
  /// A table for each generator, whose product is in proportion to the fit. Valid until the next
  /// call.
  [[nodiscard]] const std::vector<std::vector<double>>& factors(const Component& component);

 private:
  const ConjugateScore* score_;
  std::map<Component, std::vector<std::vector<double>>> known_;
};

/// How the evidence of a blend of two models depends on the gaps, in a form that lets Gibbs
/// sampling fill them. That is exact for saturated components. For the others, a fixed fit stands
/// in.
class Surrogate {
 public:
  /// `table` is that of the completion, which must outlive this and change only through it.
  Surrogate(const Model& from, const Model& to, Completion& completion, const Table& table,
            FittedComponents& fits);

  struct Scan {
    /// 0 for the first model, 1 for the second.
    double blend = 0;
    /// Of the sites, in a stretch that starts at random.
    double share = 1;
    /// Only gaps in these are filled.
    VariableSet variables;
  };
  /// Refills gaps reversibly, and returns by how much the blend's log evidence rose.
  double scan(const Scan& options, Random& random);

 private:
  /// A function of a margin's cell: a fitted value, or its count plus its prior count.
  struct Factor {
    std::vector<std::pair<int, std::uint64_t>> strides{};
    /// In each of the two models.
    std::array<int, 2> powers{};
    double power = 0;
    /// One for all cells, or one for each.
    std::vector<double> constants{};
    bool has_counts = false;
    /// Margins that are too large to list keep their occupied cells.
    std::vector<double> counts{};
    std::unordered_map<std::uint64_t, double> sparse_counts{};

    [[nodiscard]] std::uint64_t cell_of(std::span<const Table::Level> row) const;
    [[nodiscard]] double value(std::uint64_t cell) const;
    void add(std::uint64_t cell, double count);
  };
  /// A factor that a kind of site bears on, with what each filling adds to its cell.
  struct Link {
    Factor* factor = nullptr;
    std::vector<std::uint64_t> offsets{};
    std::uint64_t corner = 0;
  };

  Factor& add_factor(const VariableSet& variables, std::array<int, 2> powers, bool is_listed);
  void add_counts(const VariableSet& variables, std::array<int, 2> powers, const Table& table,
                  const PriorCounts& prior);
  void link_kinds();
  void fill(const VariableSet& kind, std::size_t filling, std::span<Table::Level> row) const;
  double refill(const Completion::Site& site, Random& random);

  Completion* completion_;
  std::span<const int> levels_;
  std::vector<Factor> factors_;
  // By kind of site.
  std::vector<std::vector<Link>> links_;
  std::vector<std::size_t> filling_counts_;
  std::vector<std::vector<CellPattern>> patterns_;
  std::vector<double> weights_;
};

}  // namespace primejump
