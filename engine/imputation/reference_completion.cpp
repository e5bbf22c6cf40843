#include "imputation/reference_completion.hpp"

#include <primejump/samplers/ensemble.hpp>

#include "imputation/surrogate.hpp"

namespace primejump {

Completion reference_completion(const ConjugateScore& score, std::uint64_t seed,
                                const std::stop_token& stop) {
  constexpr int rounds = 4;
  constexpr int sweeps = 12;
  constexpr int scans = 3;
  Random random(seed, Purpose::imputation, 0);
  Completion completion(score.table(), random);
  const int variable_count = score.table().variable_count();
  const ModelSpace space(Space::decomposable, variable_count);
  const ModelPrior prior = ModelPrior::usual(variable_count);
  Model model(variable_count);
  for (int round = 0; round < rounds && !stop.stop_requested(); ++round) {
    const ConjugateScore completed(completion.table(), score.options());
    const CachedScore cache(completed);
    Ensemble search({.space = &space, .prior = &prior, .score = &cache}, model,
                    {.chains = 1,
                     .seed = random(),
                     .purpose = Purpose::imputation,
                     .disperse = false,
                     .temper = false});
    search.run(sweeps * search.sweep_steps(), stop);
    model = search.best_models().front().model;
    FittedComponents fits(completed);
    Surrogate surrogate(model, model, completion, completed.table(), fits);
    for (int scan = 0; scan < scans; ++scan) {
      surrogate.scan({.variables = VariableSet::first(variable_count)}, random);
    }
  }
  return completion;
}

}  // namespace primejump
