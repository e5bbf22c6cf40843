#include "evidence/conjugate_probe.hpp"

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
  return design.assign(model.generators(), score.margins(Side::posterior).levels,
                       ConjugateScore::most_parameters)
             ? choose_method(design, slack * score.max_cells())
             : std::nullopt;
}

struct Shared {
  Shared(const ConjugateScore& owner, std::size_t bytes)
      : score(&owner),
        cache(std::make_shared<SaturatedCache>(owner.margins(Side::posterior), bytes)),
        screen(cache, owner.alpha()) {}

  const ConjugateScore* score;
  std::shared_ptr<SaturatedCache> cache;
  Screen screen;
  Design design;
  std::vector<double> guess;
};

class ConjugateProbe final : public Probe {
 public:
  explicit ConjugateProbe(std::shared_ptr<Shared> shared)
      : shared_(std::move(shared)), fitter_(shared_->cache) {}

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
      fit_.reset();
      return std::nullopt;
    }
    const auto* source =
        neighbour != nullptr ? dynamic_cast<const ConjugateProbe*>(neighbour) : nullptr;
    const Fitter::Guess guess =
        source != nullptr && source->estimate(change)
            ? shared_->screen.guess(source->design_, *source->fit_, shared_->design)
            : carry_over();
    std::swap(design_, shared_->design);
    fit_ = fitter_.refit(design_, *method, guess);
    return fit_ ? std::optional(fit_->log_constant - log_uniform_constant(design_, score.alpha()))
                : std::nullopt;
  }

  [[nodiscard]] bool is_holding() const override { return fit_.has_value(); }

  [[nodiscard]] std::optional<double> estimate(const Change& change) const override {
    return fit_ && !is_too_large(change)
               ? shared_->screen.change(design_, *fit_, change.terms, change.removes)
               : std::nullopt;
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

  /// The parameters that the next design shares with the present fit, and zeros.
  Fitter::Guess carry_over() {
    std::vector<double>& guess = shared_->guess;
    guess.clear();
    if (fit_) {
      for (const Design::Parameter& parameter : shared_->design.parameters()) {
        const int old = design_.find(parameter.key);
        guess.push_back(old == KeyIndex::absent ? 0 : fit_->parameters[old]);
      }
    }
    return {.parameters = guess};
  }

  std::shared_ptr<Shared> shared_;
  Design design_;
  Fitter fitter_;
  std::optional<Fit> fit_;
};

}  // namespace

std::unique_ptr<Probe> make_conjugate_probe(const ConjugateScore& score, std::size_t bytes) {
  return std::make_unique<ConjugateProbe>(std::make_shared<Shared>(score, bytes));
}

double conjugate_probe_cost(const ConjugateScore& score, const Model& model) {
  Design design;
  const auto method = lay_out(model, score, design);
  // A good start saves about half the work.
  return method ? method->fit_cost() / 2 : std::numeric_limits<double>::infinity();
}

}  // namespace primejump
