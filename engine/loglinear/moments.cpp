#include "loglinear/moments.hpp"

#include <algorithm>
#include <utility>

#include "loglinear/identified_moments.hpp"
#include "loglinear/table_moments.hpp"
#include "loglinear/tree_moments.hpp"

namespace primejump {
namespace {

// A table this small is fitted before a cover could be found.
constexpr double small_table = 1024;

double factor_cost(double size) { return size * size * (0.001 + (size / 80'000)); }

}  // namespace

// Newton's method throughout, or two factors with cheap steps between them.
double Method::fit_cost() const {
  return 2 + std::min(5 * (evaluation_cost + information_cost),
                      (15 * evaluation_cost) + (3 * information_cost));
}

bool is_small_table(const Design& design, double most_cells) {
  return design.cell_count() <= std::min(small_table, most_cells);
}

std::optional<JunctionTree> cover_of(const Design& design, const Margins& margins,
                                     double most_cells) {
  std::vector<VariableSet> sets = margins.ties(design.variables());
  if (sets.empty()) {
    return chordal_cover(design.generators(), design.levels(), most_cells);
  }
  sets.insert(sets.end(), design.generators().begin(), design.generators().end());
  return chordal_cover(sets, design.levels(), most_cells);
}

std::optional<Method> choose_method(const Design& design, double most_cells) {
  return choose_method(design, Margins(), most_cells);
}

std::optional<Method> choose_method(const Design& design, const Margins& margins,
                                    double most_cells) {
  return choose_method(
      design, most_cells,
      is_small_table(design, most_cells) ? std::nullopt : cover_of(design, margins, most_cells));
}

std::optional<Method> choose_method(const Design& design, double most_cells,
                                    const std::optional<JunctionTree>& cover) {
  const double size = design.parameter_count();
  std::optional<Method> best;
  if (design.cell_count() <= most_cells) {
    best = {.cells = design.cell_count(),
            .evaluation_cost = 0.1 + (0.0025 * design.cell_count()),
            .information_cost = factor_cost(size)};
  }
  if (cover && !is_small_table(design, most_cells)) {
    const double work = cover->cells + (25.0 * static_cast<double>(cover->cliques.size()));
    Method method{.tree = cover,
                  .cells = cover->cells,
                  .evaluation_cost = 0.006 * work,
                  .information_cost = factor_cost(size) + (0.0005 * work * size)};
    if (!best || method.fit_cost() < best->fit_cost()) {
      best = std::move(method);
    }
  }
  return best;
}

struct MomentsStore::Kinds {
  TableMoments table;
  TreeMoments tree;
  IdentifiedMoments identified;
};

MomentsStore::MomentsStore() : kinds_(std::make_unique<Kinds>()) {}
MomentsStore::MomentsStore(MomentsStore&&) noexcept = default;
MomentsStore& MomentsStore::operator=(MomentsStore&&) noexcept = default;
MomentsStore::~MomentsStore() = default;

Moments& MomentsStore::prepare(const Design& design, const Method& method) {
  if (method.tree) {
    kinds_->tree.prepare(design, *method.tree);
    return kinds_->tree;
  }
  kinds_->table.prepare(design);
  return kinds_->table;
}

Moments& MomentsStore::prepare(const Design& design, const Method& method, const Support& support,
                               const Identification& identification) {
  Moments& all = prepare(design, method);
  if (method.tree) {
    kinds_->tree.rule_out(support);
  } else {
    kinds_->table.rule_out(support);
  }
  kinds_->identified.prepare(all, identification.dropped(), design.parameter_count());
  return kinds_->identified;
}

}  // namespace primejump
