#pragma once

#include <stop_token>
#include <vector>

#include <primejump/parameters/parameter_options.hpp>
#include <primejump/search/search.hpp>

namespace primejump {

/// Sets `result.parameters` to their average over the models that the search drew, or adds a
/// warning that says why it could not. It does nothing unless the score is the conjugate one.
/// Throws SettingError.
void average_parameters(Result& result, const Score& score, const SearchOptions& search,
                        const ParameterOptions& options = {}, const std::stop_token& stop = {});

/// Throws SettingError unless the options suit the table.
void check(const ParameterOptions& options, const Table& table);

struct WeightedModel {
  Model model;
  double weight = 0;
};

/// A few of the draws that are not among the listed models, whose weights add up to the unlisted
/// probability. With the listed models they stand for the whole posterior.
[[nodiscard]] std::vector<WeightedModel> sample_unlisted(const Result& result);

/// The listed models and that sample.
[[nodiscard]] std::vector<WeightedModel> weighted_models(const Result& result);

}  // namespace primejump
