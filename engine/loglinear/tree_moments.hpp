#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "loglinear/grid.hpp"
#include "loglinear/moments.hpp"
#include "numerics/batch_kernels.hpp"
#include "numerics/simd.hpp"

namespace primejump {

/// Message passing on a junction tree. The products with one statistic are the means with that
/// statistic entered as evidence, and a batch of them passes through the tree together.
class TreeMoments final : public Moments {
 public:
  void prepare(const Design& design, const JunctionTree& tree);
  /// Until the next design, gives the impossible cells no weight.
  void rule_out(const Support& support);

  double evaluate(std::span<const double> parameters, std::span<double> means) override;
  void fill_products(double scale, std::span<double> matrix) override;
  void fill_products(std::span<const Pattern> patterns, std::span<double> batch) override;
  void fill_means(std::span<const Pattern> patterns, std::span<double> means) override;

 private:
  struct Clique {
    Grid grid;
    int parent = -1;
    std::vector<int> children;
    /// The variables of its own parameters. Most of a large clique is there only to join others.
    Grid family;
    Projection to_family;
    /// The separator with the parent, from its own table and from the parent's.
    Projection to_separator;
    Projection from_parent;
    std::vector<int> separator_index;
    std::vector<int> impossible;
    /// Where its cells and its separator's start in the tables of the whole tree.
    std::size_t first_cell = 0;
    std::size_t first_separator = 0;
    /// Its range of placed_.
    std::size_t first_parameter = 0;
    std::size_t last_parameter = 0;
    /// Whether it or a descendant has evidence.
    bool has_evidence = false;

    [[nodiscard]] std::span<double> cells(std::span<double> all, std::size_t width = 1) const {
      return all.subspan(first_cell * width, separator_index.size() * width);
    }
    [[nodiscard]] std::span<double> separator(std::span<double> all, std::size_t width = 1) const {
      return all.subspan(first_separator * width, to_separator.corners.size() * width);
    }
  };
  struct Placed {
    int parameter = 0;
    /// In its clique's family.
    int cell = 0;
  };

  void place_parameters();
  [[nodiscard]] double collect_potentials(std::span<const double> parameters);
  void note_evidence(Clique& clique);
  void enter(int variable, std::span<const Pattern> patterns);
  void collect(std::span<const Pattern> patterns);
  /// Calls `read` with each parameter of the cliques from `first` on, and its row of the batch.
  template <class Read>
  void distribute(std::size_t first, Read read);

  const Design* design_ = nullptr;
  // Those past the count keep their memory for later designs.
  std::vector<Clique> store_;
  std::span<Clique> cliques_;
  // By variable: the clique nearest the root that has it.
  std::vector<int> homes_;
  // By clique.
  std::vector<Placed> placed_;
  // The probability of each cell given its separator's.
  AlignedVector<double> conditionals_;
  AlignedVector<double> messages_;
  AlignedVector<double> scratch_;
  AlignedVector<double> family_;
  AlignedVector<double> batch_cells_;
  AlignedVector<double> batch_family_;
  AlignedVector<double> batch_up_;
  AlignedVector<double> batch_down_;
};

}  // namespace primejump
