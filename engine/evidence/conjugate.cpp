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

constexpr int least_max_cells = 8;
// A fit takes about 100 bytes a cell.
constexpr int most_max_cells = 1 << 24;

struct Workspace {
  Workspace(const Margins* prior, const Margins* posterior, std::size_t bytes)
      : fitter(std::make_shared<SaturatedCache>(*posterior, bytes)),
        prior_fitter(std::make_shared<SaturatedCache>(*prior, bytes)),
        prior_reader(*prior),
        posterior_reader(*posterior) {}

  Design design;
  Fitter fitter;
  Fitter prior_fitter;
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
      prior_(sums_.table(), options.alpha, options.prior_table),
      options_(options),
      log_normaliser_(log_gamma(alpha()) - log_gamma(alpha() + sums_.table().total())),
      posterior_(prior_.plus(sums_.table())),
      workspaces_(
          std::make_unique<Workspaces>(&prior_.margins(), &posterior_,
                                       options.cache_bytes / tbb::info::default_concurrency() /
                                           (prior_.shaped_variables().empty() ? 1 : 2))) {
  if (max_cells() < least_max_cells || max_cells() > most_max_cells) {
    throw SettingError(
        "search.max_cells",
        fmt::format("{} is out of range. Give a number from {} to {}; {} is usual.", max_cells(),
                    least_max_cells, most_max_cells, ConjugateOptions().max_cells));
  }
}

ConjugateScore::~ConjugateScore() = default;

const Ties& ConjugateScore::ties() const {
  return prior_.support() != nullptr ? prior_.support()->ties() : Score::ties();
}

// The Dirichlet-multinomial evidence, to which empty cells contribute nothing.
double ConjugateScore::saturated_log_evidence(const VariableSet& variables) const {
  return log_normaliser_ + (prior_.is_uniform_on(variables)
                                ? sums_.log_rising(variables, prior_.log_even_share(variables))
                                : prior_.log_rising(variables, table()));
}

ConjugateScore::Ways ConjugateScore::lay_out(const Component& component, Design& design) const {
  Ways ways;
  if (!design.assign(component.generators, sums_.levels(), most_listed_parameters)) {
    return ways;
  }
  const auto find_cover = [&] { return cover_of(design, posterior_, max_cells()); };
  const bool is_small = is_small_table(design, max_cells());
  std::optional<JunctionTree> cover = is_small ? std::nullopt : find_cover();
  if (design.parameter_count() <= most_parameters) {
    ways.by_parameters = choose_method(design, max_cells(), cover);
    ways.cost = ways.by_parameters ? ways.by_parameters->fit_cost() : ways.cost;
  }
  constexpr double quick_fit = 100;
  if (ways.cost > quick_fit && !posterior_.has_zeros(component.variables)) {
    if (is_small) {
      cover = find_cover();
    }
    if (cover && free_direction_count(design, *cover) <= most_parameters &&
        cover_fit_cost(design, *cover) < ways.cost) {
      ways.cost = cover_fit_cost(design, *cover);
      ways.by_cover = std::move(cover);
    }
  }
  return ways;
}

std::optional<double> ConjugateScore::log_constant(const Design& design, const Ways& ways,
                                                   Side side) const {
  if (side == Side::prior && prior_.is_uniform_on(design.variables())) {
    return log_uniform_constant(design, alpha());
  }
  Workspace& workspace = workspaces_->local();
  Fitter& fitter = side == Side::prior ? workspace.prior_fitter : workspace.fitter;
  if (const auto log_laplace = ways.by_cover
                                   ? log_laplace_by_cover(design, *ways.by_cover, fitter.cache())
                                   : std::nullopt) {
    return *log_laplace + fitter.stirling_correction(design);
  }
  return ways.by_parameters ? std::optional(fitter.fit(design, *ways.by_parameters).log_constant)
                            : std::nullopt;
}

double ConjugateScore::log_evidence(const Component& component) const {
  if (component.is_saturated()) {
    return saturated_log_evidence(component.variables);
  }
  Design& design = workspaces_->local().design;
  const Ways ways = lay_out(component, design);
  const auto posterior = log_constant(design, ways, Side::posterior);
  const auto prior = posterior ? log_constant(design, ways, Side::prior) : std::nullopt;
  return prior ? *posterior - *prior : log_zero;
}

double ConjugateScore::log_prior_constant(const Component& component) const {
  constexpr double too_large = std::numeric_limits<double>::infinity();
  if (component.is_saturated()) {
    return prior_.log_saturated_constant(component.variables);
  }
  Design& design = workspaces_->local().design;
  if (!design.assign(component.generators, sums_.levels(), most_parameters)) {
    return too_large;
  }
  const Ways ways = prior_.is_uniform_on(component.variables) ? Ways() : lay_out(component, design);
  return log_constant(design, ways, Side::prior).value_or(too_large);
}

bool ConjugateScore::can_score(const Model& model) const {
  return std::ranges::all_of(split(model).components, [&](const Component& component) {
    return component.is_saturated() ||
           std::isfinite(lay_out(component, workspaces_->local().design).cost);
  });
}

double ConjugateScore::cost(const Component& component) const {
  const bool is_uniform = prior_.is_uniform_on(component.variables);
  if (component.is_saturated()) {
    return is_uniform ? sums_.cost(component.variables)
                      : prior_.cost_of_rising(component.variables, table());
  }
  const Ways ways = lay_out(component, workspaces_->local().design);
  const double fits = is_uniform ? 1 : 2;
  return std::isfinite(ways.cost) ? fits * ways.cost : 2.0 * component.variables.size();
}

std::unique_ptr<Probe> ConjugateScore::make_probe(std::size_t bytes) const {
  return make_conjugate_probe(*this, bytes);
}

double ConjugateScore::probe_cost(const Model& model) const {
  return conjugate_probe_cost(*this, model);
}

Symptoms ConjugateScore::symptoms(const Component& component, Side side) const {
  Workspace& workspace = workspaces_->local();
  workspace.design.assign(component.generators, sums_.levels());
  return (side == Side::prior ? workspace.prior_reader : workspace.posterior_reader)
      .read(component, workspace.design);
}

std::string describe_size_limit(const Score& score) {
  const auto* conjugate = dynamic_cast<const ConjugateScore*>(&score);
  return conjugate == nullptr
             ? "The score sets that limit."
             : fmt::format(
                   "A prime component that is not saturated can have up to {1} "
                   "cells (search.max_cells) in the cliques of its chordal cover, "
                   "and up to {0} parameters unless it is nearly decomposable.{2}",
                   ConjugateScore::most_parameters, conjugate->max_cells(),
                   score.ties().empty() ? ""
                                        : " The variables of a structural zero count as joined.");
}

std::shared_ptr<const Score> conjugate_score(const Table& table, const ConjugateOptions& options) {
  return std::make_shared<ConjugateScore>(table, options);
}

}  // namespace primejump
