#include "evidence/conjugate_probe.hpp"

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "evidence/conjugate.hpp"
#include "loglinear/screen.hpp"

namespace primejump {
namespace {

// Every temperature of every chain holds a fit, so this is well below the limit on a component.
constexpr double most_cells = ConjugateScore::most_cells / 4.0;

std::optional<Method> lay_out(const Model& model, const Margins& margins, Design& design) {
  return design.assign(model.generators(), margins.levels, ConjugateScore::most_parameters)
             ? choose_method(design, most_cells)
             : std::nullopt;
}

struct Shared {
  Shared(const Margins& posterior, double prior_total, std::size_t bytes)
      : alpha(prior_total),
        cache(std::make_shared<SaturatedCache>(posterior, bytes)),
        screen(cache, alpha) {}

  double alpha;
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
    const auto method = lay_out(model, shared_->cache->margins(), shared_->design);
    if (!method) {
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
    return fit_ ? std::optional(fit_->log_constant - log_uniform_constant(design_, shared_->alpha))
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

std::unique_ptr<Probe> make_conjugate_probe(const Margins& posterior, double alpha,
                                            std::size_t bytes) {
  return std::make_unique<ConjugateProbe>(std::make_shared<Shared>(posterior, alpha, bytes));
}

double conjugate_probe_cost(const Margins& posterior, const Model& model) {
  Design design;
  const auto method = lay_out(model, posterior, design);
  // A good start saves about half the work.
  return method ? method->fit_cost() / 2 : std::numeric_limits<double>::infinity();
}

}  // namespace primejump
