#include "evidence/conjugate_probe.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "loglinear/screen.hpp"

namespace primejump {
namespace {

// The cover of a whole model is a little larger than that of its largest component.
constexpr double slack = 2;

std::optional<Method> lay_out(const Model& model, const ConjugateScore& score, Design& design) {
  const Margins& margins = score.margins(Side::posterior);
  const auto assign = [&](const Model& whole) {
    return design.assign(whole.generators(), margins.levels, ConjugateScore::most_parameters);
  };
  const bool fits = score.ties().empty() ? assign(model) : assign(score.ties().complete(model));
  return fits ? choose_method(design, margins, slack * score.max_cells()) : std::nullopt;
}

/// What the probes of a chain have in common for one table.
struct Tools {
  Tools(const Margins& margins, std::size_t bytes, std::optional<double> uniform_alpha)
      : cache(std::make_shared<SaturatedCache>(margins, bytes)), screen(cache, uniform_alpha) {}

  std::shared_ptr<SaturatedCache> cache;
  Screen screen;
  std::vector<double> guess;
};

struct Shared {
  Shared(const ConjugateScore& owner, std::size_t bytes)
      : score(&owner), is_uniform(owner.prior().shaped_variables().empty()) {
    if (is_uniform) {
      tools.emplace_back(owner.margins(Side::posterior), bytes, owner.alpha());
    } else {
      tools.emplace_back(owner.margins(Side::posterior), bytes / 2, std::nullopt);
      tools.emplace_back(owner.margins(Side::prior), bytes / 2, std::nullopt);
    }
  }

  const ConjugateScore* score;
  bool is_uniform;
  /// For the posterior, and for a prior that has no closed form.
  std::vector<Tools> tools;
  Design design;
};

/// The fit of a probe's model to one table.
struct Held {
  Tools* tools = nullptr;
  /// Of its constant in the log evidence.
  double sign = 1;
  Fitter fitter;
  std::optional<Fit> fit{};
  Fitter::Guess guess{};

  /// The parameters that the next design shares with the present fit, and zeros.
  [[nodiscard]] Fitter::Guess carry_over(const Design& present, const Design& next) const {
    tools->guess.clear();
    if (fit) {
      for (const Design::Parameter& parameter : next.parameters()) {
        const int old = present.find(parameter.key);
        tools->guess.push_back(old == KeyIndex::absent ? 0 : fit->parameters[old]);
      }
    }
    return {.parameters = tools->guess};
  }
};

class ConjugateProbe final : public Probe {
 public:
  explicit ConjugateProbe(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {
    for (Tools& tools : shared_->tools) {
      held_.push_back(
          {.tools = &tools, .sign = held_.empty() ? 1.0 : -1.0, .fitter = Fitter(tools.cache)});
    }
  }

  [[nodiscard]] std::unique_ptr<Probe> sibling() const override {
    return std::make_unique<ConjugateProbe>(shared_);
  }

  std::optional<double> hold(const Model& model, const Probe* neighbour,
                             const Change& change) override {
    const ConjugateScore& score = *shared_->score;
    const auto method = lay_out(model, score, shared_->design);
    // Far below the limit, no component can be over it.
    constexpr double far_below = 16;
    const bool is_safe = shared_->design.cell_count() <= score.max_cells() ||
                         (method && far_below * method->cells < score.max_cells());
    if (!method || !(is_safe || score.can_score(model))) {
      return drop();
    }
    const auto* source =
        neighbour != nullptr ? dynamic_cast<const ConjugateProbe*>(neighbour) : nullptr;
    const bool is_screened = source != nullptr && source->estimate(change);
    for (std::size_t side = 0; Held & held : held_) {
      held.guess = is_screened ? held.tools->screen.guess(
                                     source->design_, *source->held_[side++].fit, shared_->design)
                               : held.carry_over(design_, shared_->design);
    }
    std::swap(design_, shared_->design);
    double log_evidence = shared_->is_uniform ? -log_uniform_constant(design_, score.alpha()) : 0;
    for (Held& held : held_) {
      held.fit = held.fitter.refit(design_, *method, held.guess);
      if (!held.fit) {
        return drop();
      }
      log_evidence += held.sign * held.fit->log_constant;
    }
    return log_evidence;
  }

  [[nodiscard]] bool is_holding() const override { return held_.front().fit.has_value(); }

  [[nodiscard]] std::optional<double> estimate(const Change& change) const override {
    if (!is_holding() || is_too_large(change) || touches_zeros(change)) {
      return std::nullopt;
    }
    double total = 0;
    for (const Held& held : held_) {
      const auto part = held.tools->screen.change(design_, *held.fit, change.terms, change.removes);
      if (!part) {
        return std::nullopt;
      }
      total += held.sign * *part;
    }
    return total;
  }

 private:
  [[nodiscard]] bool is_too_large(const Change& change) const {
    double parameters = design_.parameter_count();
    for (const VariableSet& term : change.terms) {
      double added = change.removes ? 0 : 1;
      for (const int variable : term) {
        added *= design_.levels()[variable] - 1;
      }
      parameters += added;
    }
    return parameters > ConjugateScore::most_parameters;
  }

  /// Such a change can identify or drop other parameters than its own.
  [[nodiscard]] bool touches_zeros(const Change& change) const {
    const Support* support = shared_->score->prior().support();
    return support != nullptr && std::ranges::any_of(change.terms, [&](const VariableSet& term) {
             return term.intersects(support->variables());
           });
  }

  std::nullopt_t drop() {
    std::ranges::for_each(held_, [](Held& held) { held.fit.reset(); });
    return std::nullopt;
  }

  std::shared_ptr<Shared> shared_;
  Design design_;
  std::vector<Held> held_;
};

}  // namespace

std::unique_ptr<Probe> make_conjugate_probe(const ConjugateScore& score, std::size_t bytes) {
  return std::make_unique<ConjugateProbe>(std::make_shared<Shared>(score, bytes));
}

double conjugate_probe_cost(const ConjugateScore& score, const Model& model) {
  Design design;
  const auto method = lay_out(model, score, design);
  constexpr double never = std::numeric_limits<double>::infinity();
  if (!method) {
    return never;
  }
  // A good start saves about half the work.
  const double cost = (score.prior().shaped_variables().empty() ? 1 : 2) * method->fit_cost() / 2;
  const Support* support = score.prior().support();
  if (support == nullptr) {
    return cost;
  }
  // Each edit of a tied variable goes unscreened to a fit of the whole model, which can cost more
  // than scoring every edit by its components.
  constexpr double small_edit = 30;
  double by_components = small_edit;
  for (const Component& component : score.split(model).components) {
    by_components = std::max(by_components, component.is_saturated() ? 0 : score.cost(component));
  }
  const double untied =
      1 - (static_cast<double>(support->variables().size()) / model.variable_count());
  return (1 - (untied * untied)) * cost < by_components ? cost : never;
}

}  // namespace primejump
