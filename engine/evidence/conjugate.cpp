#include "evidence/conjugate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>

#include <primejump/error.hpp>
#include <primejump/samplers/log_math.hpp>

#include "evidence/conjugate_probe.hpp"
#include "loglinear/cover_fit.hpp"
#include "loglinear/fitter.hpp"

namespace primejump {
namespace {

constexpr double least_alpha = 1e-6;
constexpr double most_alpha = 1e9;
constexpr int least_max_cells = 8;
// A fit takes about 100 bytes a cell.
constexpr int most_max_cells = 1 << 24;

struct Workspace {
  Workspace(const Margins* prior, const Margins* posterior, std::size_t bytes)
      : fitter(std::make_shared<SaturatedCache>(*posterior, bytes)),
        prior_reader(*prior),
        posterior_reader(*posterior) {}

  Design design;
  Fitter fitter;
  SymptomReader prior_reader;
  SymptomReader posterior_reader;
};

}  // namespace

struct ConjugateScore::Workspaces : tbb::enumerable_thread_specific<Workspace> {
  using enumerable_thread_specific::enumerable_thread_specific;
};

/// A component is too large if it has neither.
struct ConjugateScore::Ways {
  std::optional<Method> by_parameters{};
  /// Set if it is the cheaper.
  std::optional<JunctionTree> by_cover{};
  double cost = std::numeric_limits<double>::infinity();
};

ConjugateScore::ConjugateScore(Table table, const ConjugateOptions& options)
    : sums_(std::move(table)),
      alpha_(options.alpha),
      max_cells_(options.max_cells),
      log_normaliser_(log_gamma(alpha_) - log_gamma(alpha_ + sums_.table().total())),
      prior_(uniform_margins(sums_.levels(), alpha_)),
      posterior_{.levels = prior_.levels,
                 .of =
                     [this](const VariableSet& variables) {
                       std::vector<double> cells = sums_.table().margin(variables);
                       const double share = alpha_ / static_cast<double>(cells.size());
                       std::ranges::for_each(cells, [=](double& cell) { cell += share; });
                       return cells;
                     }},
      workspaces_(std::make_unique<Workspaces>(
          &prior_, &posterior_, options.cache_bytes / tbb::info::default_concurrency())) {
  if (std::isnan(alpha_) || alpha_ < least_alpha || alpha_ > most_alpha) {
    throw SettingError(
        "prior.alpha",
        fmt::format("{} is out of range. Give a number from {:g} to {:g}; 1 is usual.", alpha_,
                    least_alpha, most_alpha));
  }
  if (max_cells_ < least_max_cells || max_cells_ > most_max_cells) {
    throw SettingError(
        "search.max_cells",
        fmt::format("{} is out of range. Give a number from {} to {}; {} is usual.", max_cells_,
                    least_max_cells, most_max_cells, ConjugateOptions().max_cells));
  }
}

ConjugateScore::~ConjugateScore() = default;

// The Dirichlet-multinomial evidence, to which empty cells contribute nothing.
double ConjugateScore::saturated_log_evidence(const VariableSet& variables) const {
  const double cells = prior_.cell_count(variables);
  double log_share = std::log(alpha_ / cells);
  if (!std::isnormal(alpha_ / cells)) {
    log_share = std::log(alpha_);
    for (const int variable : variables) {
      log_share -= std::log(prior_.levels[variable]);
    }
  }
  return log_normaliser_ + sums_.log_rising(variables, log_share);
}

ConjugateScore::Ways ConjugateScore::lay_out(const Component& component, Design& design) const {
  Ways ways;
  if (!design.assign(component.generators, prior_.levels, most_listed_parameters)) {
    return ways;
  }
  if (design.parameter_count() <= most_parameters) {
    ways.by_parameters = choose_method(design, max_cells_);
    ways.cost = ways.by_parameters ? ways.by_parameters->fit_cost() : ways.cost;
  }
  constexpr double quick_fit = 100;
  if (ways.cost > quick_fit) {
    auto cover = chordal_cover(component.generators, prior_.levels, max_cells_);
    if (cover && free_direction_count(design, *cover) <= most_parameters &&
        cover_fit_cost(design, *cover) < ways.cost) {
      ways.cost = cover_fit_cost(design, *cover);
      ways.by_cover = std::move(cover);
    }
  }
  return ways;
}

double ConjugateScore::log_evidence(const Component& component) const {
  if (component.is_saturated()) {
    return saturated_log_evidence(component.variables);
  }
  Workspace& workspace = workspaces_->local();
  const Design& design = workspace.design;
  Fitter& fitter = workspace.fitter;
  const Ways ways = lay_out(component, workspace.design);
  if (const auto log_laplace = ways.by_cover
                                   ? log_laplace_by_cover(design, *ways.by_cover, fitter.cache())
                                   : std::nullopt) {
    return *log_laplace + fitter.stirling_correction(design) - log_uniform_constant(design, alpha_);
  }
  return ways.by_parameters ? fitter.fit(design, *ways.by_parameters).log_constant -
                                  log_uniform_constant(design, alpha_)
                            : log_zero;
}

double ConjugateScore::log_prior_constant(const Component& component) const {
  if (component.is_saturated()) {
    const double cells = prior_.cell_count(component.variables);
    return (cells * log_gamma(alpha_ / cells)) - log_gamma(alpha_);
  }
  Design& design = workspaces_->local().design;
  return design.assign(component.generators, prior_.levels, most_parameters)
             ? log_uniform_constant(design, alpha_)
             : std::numeric_limits<double>::infinity();
}

bool ConjugateScore::can_score(const Model& model) const {
  return std::ranges::all_of(decompose(model).components, [&](const Component& component) {
    return component.is_saturated() ||
           std::isfinite(lay_out(component, workspaces_->local().design).cost);
  });
}

double ConjugateScore::cost(const Component& component) const {
  if (component.is_saturated()) {
    return sums_.cost(component.variables);
  }
  const Ways ways = lay_out(component, workspaces_->local().design);
  return std::isfinite(ways.cost) ? ways.cost : 2.0 * component.variables.size();
}

std::unique_ptr<Probe> ConjugateScore::make_probe(std::size_t bytes) const {
  return make_conjugate_probe(*this, bytes);
}

double ConjugateScore::probe_cost(const Model& model) const {
  return conjugate_probe_cost(*this, model);
}

Symptoms ConjugateScore::symptoms(const Component& component, Side side) const {
  Workspace& workspace = workspaces_->local();
  workspace.design.assign(component.generators, prior_.levels);
  return (side == Side::prior ? workspace.prior_reader : workspace.posterior_reader)
      .read(component, workspace.design);
}

std::string describe_size_limit(const Score& score) {
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  return conjugate == nullptr ? "The score sets that limit."
                              : fmt::format(
                                    "A prime component that is not saturated can have up to {1} "
                                    "cells (search.max_cells) in the cliques of its chordal cover, "
                                    "and up to {0} parameters unless it is nearly decomposable.",
                                    ConjugateScore::most_parameters, conjugate->max_cells());
}

std::shared_ptr<const Score> conjugate_score(const Table& table, const ConjugateOptions& options) {
  return std::make_shared<ConjugateScore>(table, options);
}

}  // namespace primejump
