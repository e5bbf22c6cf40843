#include <primejump/samplers/explore.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <unordered_set>

namespace primejump {
namespace {

// A neighbour is kept if it has this fraction of the share that earns a model an expansion.
constexpr double kept_fraction = 0.02;
constexpr std::size_t most_remembered = 1U << 18U;

/// Of writing out a model. Sets of more than 64 variables allocate.
double listing_cost(const ModelSpace& space) {
  return space.variable_count() * (space.variable_count() <= 64 ? 0.1 : 2);
}

class Explorer {
 public:
  Explorer(const Target& target, ExploreOptions options)
      : target_(target), options_(std::move(options)) {}

  void add(ScoredModel model) {
    if (seen_.insert(model.model.hash()).second) {
      const double log_posterior = model.log_posterior();
      log_mass_ = log_add(log_mass_, log_posterior);
      frontier_.emplace(log_posterior, found_.models.size());
      leaders_.push(log_posterior);
      if (leaders_.size() > options_.leaders) {
        leaders_.pop();
      }
      found_.models.push_back(std::move(model));
    }
  }

  Exploration run() {
    std::unique_ptr<Walker> walker;
    while (!frontier_.empty() && matters(frontier_.top().first, options_.share)) {
      const Model& model = found_.models[frontier_.top().second].model;
      frontier_.pop();
      if (walker) {
        walker->reset(model);
      } else {
        walker = make_walker(target_, model);
      }
      const double cost =
          (walker->edit_count() + model.variable_count()) * edit_cost(target_, model);
      if (found_.cost + cost > options_.budget || added_ >= options_.most_added ||
          options_.stop.stop_requested()) {
        found_.is_complete = false;
        break;
      }
      found_.cost += cost;
      expand(*walker);
    }
    sort_best_first(found_.models);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool matters(double log_posterior, double share) const {
    return leaders_.size() < options_.leaders || log_posterior >= leaders_.top() ||
           log_posterior >= log_mass_ + std::log(share);
  }

  void expand(Walker& walker) {
    // Forgetting only costs repeated ratings.
    if (rated_.size() > most_remembered) {
      rated_.clear();
    }
    const Rating current = walker.rate();
    for (int edit = 0; edit < walker.edit_count() && found_.cost <= options_.budget &&
                       added_ < options_.most_added && !options_.stop.stop_requested();
         ++edit) {
      if (!rated_.insert(walker.key_after(edit)).second) {
        continue;
      }
      const Rating rating = walker.rate_after(edit, current);
      if (rating.log_evidence != log_zero &&
          matters(rating.log_posterior(), options_.share * kept_fraction)) {
        ++added_;
        found_.cost += listing_cost(*target_.space);
        add({.model = walker.model_after(edit),
             .log_evidence = rating.log_evidence,
             .log_prior = rating.log_prior});
      }
    }
  }

  Target target_;
  ExploreOptions options_;
  Exploration found_;
  std::size_t added_ = 0;
  double log_mass_ = log_zero;
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_set<std::uint64_t> rated_;
  std::priority_queue<std::pair<double, std::size_t>> frontier_;
  // The best log posteriors, with the weakest of them on top.
  std::priority_queue<double, std::vector<double>, std::greater<>> leaders_;
};

}  // namespace

Exploration explore(const Target& target, std::vector<ScoredModel> seeds,
                    const ExploreOptions& options) {
  Explorer explorer(target, options);
  for (ScoredModel& seed : seeds) {
    explorer.add(std::move(seed));
  }
  return explorer.run();
}

std::optional<Model> nearest_model(const ModelSpace& space, const Model& guide) {
  const Connectivity connectivity = check_connectivity(space);
  if (connectivity.verdict != Connectivity::Verdict::connected) {
    return std::nullopt;
  }
  const ModelPrior prior;
  const auto walker = make_walker({.space = &space, .prior = &prior}, connectivity.model);
  for (bool grew = true; grew;) {
    grew = false;
    for (int edit = 0; edit < walker->edit_count(); ++edit) {
      if (!walker->removes(edit) && guide.contains(walker->term(edit)) && walker->allows(edit)) {
        walker->apply(edit);
        grew = true;
      }
    }
  }
  return walker->model();
}

Model toggled(const Model& model, const VariableSet& term, bool has_it, Space space) {
  std::vector<VariableSet> generators;
  for (const VariableSet& generator : model.generators()) {
    if (has_it || !term.is_subset_of(generator)) {
      generators.push_back(generator);
      continue;
    }
    for (const int variable : term) {
      generators.push_back(generator.without(variable));
    }
  }
  if (has_it) {
    generators.push_back(term);
  }
  const Model result(model.variable_count(), std::move(generators));
  return space == Space::hierarchical ? result : Model(result.graph());
}

std::optional<Model> model_with(const ModelSpace& space, const Model& model,
                                const VariableSet& term) {
  Model guide = toggled(model, term, true, space.kind());
  if (space.contains(guide)) {
    return guide;
  }
  Constraints constraints = space.constraints();
  constraints.required.push_back(term);
  return nearest_model({space.kind(), space.variable_count(), std::move(constraints)}, guide);
}

}  // namespace primejump
