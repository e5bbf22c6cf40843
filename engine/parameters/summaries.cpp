#include "parameters/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <tuple>

#include <tbb/parallel_for.h>

#include "loglinear/support.hpp"
#include "parameters/weighted_sample.hpp"
#include "parameters/zeros.hpp"

namespace primejump {
namespace {

constexpr double most_odds_ratios = 20'000;

/// Summarises the parameters of some draws, term by term.
class Summariser {
 public:
  Summariser(const ParameterDraws& draws, const SummaryOptions& options)
      : draws_(&draws),
        terms_(draws.design.terms()),
        holders_(terms_.size()),
        modifiers_(terms_.size()),
        probabilities_(terms_.size()) {
    double total = 0;
    for (int index = 0; const ParameterDraws::Draw& draw : draws.draws) {
      total += draw.weight;
      const std::vector<int>& numbers = draws.families[draw.family].numbers;
      const std::optional<Model>& model = draws.families[draw.family].model;
      for (int place = 0; place < std::ssize(numbers);) {
        const int term = draws.design.parameters()[numbers[place]].term;
        if (!model || model->contains(terms_[term].variables)) {
          holders_[term].push_back({.draw = index, .place = place});
        }
        place += terms_[term].parameter_count;
      }
      ++index;
    }
    for (std::size_t term = terms_.size(); term-- > 1;) {
      if (!holders_[term].empty()) {
        note_term(term, total, options);
      }
    }
  }

  /// The terms that were drawn, the most worth listing first.
  [[nodiscard]] std::vector<int> ranked_terms() const {
    std::vector<int> ranked;
    for (int term = 1; term < std::ssize(terms_); ++term) {
      if (!holders_[term].empty()) {
        ranked.push_back(term);
      }
    }
    std::ranges::sort(ranked, {}, [&](int term) {
      const double probability = probabilities_[term].probability;
      return std::tuple(probability < 0.05, terms_[term].variables.size(), -probability, term);
    });
    return ranked;
  }

  [[nodiscard]] const VariableSet& modifiers(int term) const { return modifiers_[term]; }

  /// In any draw that has its term.
  [[nodiscard]] bool is_identified(int number) const {
    const int term = draws_->design.parameters()[number].term;
    return std::ranges::any_of(holders_[term], [&](const Holder& holder) {
      const auto& is_dropped = draws_->families[draws_->draws[holder.draw].family].is_dropped;
      return is_dropped.empty() ||
             !is_dropped[holder.place + number - terms_[term].first_parameter];
    });
  }

  [[nodiscard]] Contrast parameter(int number) const {
    const int term = draws_->design.parameters()[number].term;
    const int offset = number - terms_[term].first_parameter;
    // The part with a closed form is replaced by its mean, and its variance is added back.
    WeightedSample values;
    WeightedSample centres;
    double variance = 0;
    double total = 0;
    for (const Holder& holder : holders_[term]) {
      const ParameterDraws::Draw& draw = draws_->draws[holder.draw];
      const ParameterDraws::Family& family = draws_->families[draw.family];
      const int place = holder.place + offset;
      values.add(draw.values[place], draw.weight);
      centres.add(family.means[place] + (draw.simulated.empty() ? 0 : draw.simulated[place]),
                  draw.weight);
      variance += draw.weight * family.variances[place];
      total += draw.weight;
    }
    WeightedSample::Moments moments = centres.moments();
    moments.variance += variance / total;
    moments.ess = values.moments().ess;
    return describe(number, moments, values);
  }

  /// The sum of a parameter and those of its higher terms that have these other levels.
  [[nodiscard]] Contrast at_levels(int number, const CellPattern& others) const {
    const Design& design = draws_->design;
    std::vector<int> parts{number};
    for (const auto& [variable, level] : others) {
      for (std::size_t part = level > 0 ? parts.size() : 0; part-- > 0;) {
        const int higher = design.find(design.parameters()[parts[part]].key +
                                       AtLevel{.variable = variable, .level = level}.key());
        if (higher != KeyIndex::absent) {
          parts.push_back(higher);
        }
      }
    }
    std::vector<double> sums(draws_->draws.size());
    for (const int part : parts) {
      visit(part, [&](int draw, double value) { sums[draw] += value; });
    }
    WeightedSample values;
    visit(number, [&](int draw, double) { values.add(sums[draw], draws_->draws[draw].weight); });
    Contrast contrast = describe(number, values.moments(), values);
    contrast.conditional_on = others;
    return contrast;
  }

  /// Calls `read` with each draw that has the parameter, and its value there.
  template <class Read>
  void visit(int number, const Read& read) const {
    const int term = draws_->design.parameters()[number].term;
    for (const Holder& holder : holders_[term]) {
      read(holder.draw,
           draws_->draws[holder.draw].values[holder.place + number - terms_[term].first_parameter]);
    }
  }

 private:
  /// A draw that has a term, and where the term's first parameter is among its values.
  struct Holder {
    int draw = 0;
    int place = 0;
  };

  void note_term(std::size_t term, double total, const SummaryOptions& options) {
    const VariableSet& variables = terms_[term].variables;
    const std::uint64_t key = draws_->design.parameters()[terms_[term].first_parameter].key;
    for (const int variable : variables) {
      const int face = draws_->design.find(key - AtLevel{.variable = variable, .level = 1}.key());
      modifiers_[draws_->design.parameters()[face].term].insert(variable);
    }
    double weight = 0;
    for (const Holder& holder : holders_[term]) {
      weight += draws_->draws[holder.draw].weight;
    }
    const double share = weight / total;
    const TermProbability drawn{
        .probability = share,
        .se = std::sqrt(share * (1 - share) / static_cast<double>(draws_->draws.size()))};
    probabilities_[term] =
        options.probability_of ? options.probability_of(variables).value_or(drawn) : drawn;
  }

  [[nodiscard]] Contrast describe(int number, const WeightedSample::Moments& moments,
                                  WeightedSample& values) const {
    const auto parameters = draws_->design.parameters();
    const int term = parameters[number].term;
    const auto [probability, probability_se] = probabilities_[term];
    Contrast contrast{.variables = terms_[term].variables,
                      .levels = {},
                      .probability = probability,
                      .ess = moments.ess};
    for (int part = number; part != 0; part = parameters[part].parent) {
      contrast.levels.insert(contrast.levels.begin(), parameters[part].last.level);
    }
    for (const int variable : modifiers_[term]) {
      contrast.conditional_on[variable] = 0;
    }
    Marginal& included = contrast.given_inclusion;
    included = {
        .mean = moments.mean, .sd = std::sqrt(moments.variance), .mean_se = moments.mean_se};
    values.set_quantiles(included);
    contrast.overall = included;
    if (probability < 1) {
      const double square = moments.mean * moments.mean;
      contrast.overall = {
          .mean = probability * moments.mean,
          .sd = std::sqrt(probability * (moments.variance + ((1 - probability) * square))),
          .mean_se = std::hypot(probability * moments.mean_se, probability_se * moments.mean)};
      values.set_quantiles(contrast.overall, probability);
    }
    constexpr std::size_t least_draws = 10;
    if (probability < 1 && values.size() < least_draws) {
      included.sd = included.mean_se = included.lower = included.upper =
          std::numeric_limits<double>::quiet_NaN();
    }
    return contrast;
  }

  const ParameterDraws* draws_;
  std::span<const Design::Term> terms_;
  // By term.
  std::vector<std::vector<Holder>> holders_;
  std::vector<VariableSet> modifiers_;
  std::vector<TermProbability> probabilities_;
};

/// Every cell of some variables, the baseline first.
std::vector<CellPattern> list_strata(const VariableSet& variables, std::span<const int> levels) {
  std::vector<CellPattern> strata(1);
  for (const int variable : variables) {
    std::vector<CellPattern> finer;
    for (CellPattern& stratum : strata) {
      for (int level = 0; level < levels[variable]; ++level) {
        stratum[variable] = level;
        finer.push_back(stratum);
      }
    }
    strata = std::move(finer);
  }
  return strata;
}

void add_odds_ratios(ParameterTable& table, const Summariser& summariser, const Design& design,
                     std::span<const int> numbers, double most_strata) {
  const auto pairs = static_cast<double>(std::ranges::count(
      table.parameters, 2, [](const Contrast& parameter) { return parameter.variables.size(); }));
  most_strata = std::min(most_strata, most_odds_ratios / std::max(pairs, 1.0));
  // An odds ratio away from the baselines, and its parameter.
  std::vector<std::pair<std::size_t, int>> pending;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const Contrast& parameter = table.parameters[index];
    if (parameter.variables.size() != 2) {
      continue;
    }
    table.odds_ratios.push_back(parameter);
    const VariableSet& others = summariser.modifiers(design.parameters()[numbers[index]].term);
    if (count_cells(design.levels(), others) <= most_strata) {
      const std::vector<CellPattern> strata = list_strata(others, design.levels());
      for (const CellPattern& stratum : std::span(strata).subspan(1)) {
        pending.emplace_back(table.odds_ratios.size(), numbers[index]);
        table.odds_ratios.emplace_back().conditional_on = stratum;
      }
    }
  }
  tbb::parallel_for(std::size_t{0}, pending.size(), [&](std::size_t index) {
    Contrast& ratio = table.odds_ratios[pending[index].first];
    ratio = summariser.at_levels(pending[index].second, ratio.conditional_on);
  });
}

void keep_draws(ParameterTable& table, const Summariser& summariser, const ParameterDraws& draws,
                std::span<const int> numbers, const std::vector<bool>& is_kept) {
  for (int index = 0; index < std::ssize(numbers); ++index) {
    if (is_kept[numbers[index]]) {
      table.drawn.push_back(index);
    }
  }
  double total = 0;
  std::ranges::for_each(draws.draws, [&](const auto& draw) { total += draw.weight; });
  const double mean_weight = total / static_cast<double>(draws.draws.size());
  table.draws.reserve(draws.draws.size());
  for (const ParameterDraws::Draw& draw : draws.draws) {
    table.draws.push_back({.chain = draw.chain,
                           .model_draw = draw.position,
                           .log_weight = std::log(draw.weight / mean_weight),
                           .values = std::vector<double>(table.drawn.size())});
  }
  for (std::size_t column = 0; column < table.drawn.size(); ++column) {
    summariser.visit(numbers[table.drawn[column]],
                     [&](int draw, double value) { table.draws[draw].values[column] = value; });
  }
}

}  // namespace

double odds_ratio(double log_ratio) { return std::clamp(std::exp(log_ratio), 1e-300, 1e300); }

ParameterTable summarise_parameters(const ParameterDraws& draws, std::vector<Variable> variables,
                                    const SummaryOptions& options) {
  const Design& design = draws.design;
  const Summariser summariser(draws, options);
  ParameterTable table{.variables = std::move(variables)};
  std::vector<int> numbers;
  std::vector<bool> is_kept(design.parameter_count());
  for (const int index : summariser.ranked_terms()) {
    const Design::Term& term = design.terms()[index];
    if (table.unlisted_parameters > 0 ||
        std::ssize(numbers) + term.parameter_count > options.most_parameters) {
      table.unlisted_parameters += term.parameter_count;
      continue;
    }
    for (int offset = 0; offset < term.parameter_count; ++offset) {
      if (!summariser.is_identified(term.first_parameter + offset)) {
        continue;
      }
      numbers.push_back(term.first_parameter + offset);
      is_kept[numbers.back()] =
          static_cast<double>(numbers.size() * draws.draws.size()) <= options.most_drawn_values;
    }
  }
  std::ranges::sort(numbers, [&](int left, int right) {
    const VariableSet& first = design.terms()[design.parameters()[left].term].variables;
    const VariableSet& second = design.terms()[design.parameters()[right].term].variables;
    if (first == second) {
      return left < right;
    }
    return first.size() != second.size() ? first.size() < second.size() : first < second;
  });
  table.parameters.resize(numbers.size());
  tbb::parallel_for(std::size_t{0}, numbers.size(), [&](std::size_t index) {
    table.parameters[index] = summariser.parameter(numbers[index]);
  });
  add_odds_ratios(table, summariser, design, numbers, options.most_strata);
  for (auto* contrasts : {&table.parameters, &table.odds_ratios}) {
    for (Contrast& contrast : *contrasts) {
      contrast.is_odds_ratio =
          contrast.variables.size() == 2 &&
          (!draws.support || is_defined(contrast, draws.support->patterns(), table.variables));
    }
  }
  std::erase_if(table.odds_ratios, [](const Contrast& ratio) { return !ratio.is_odds_ratio; });
  keep_draws(table, summariser, draws, numbers, is_kept);
  return table;
}

}  // namespace primejump
