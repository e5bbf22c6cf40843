#include "service/commands.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include <primejump/conditional/conditional.hpp>
#include <primejump/graphs/notation.hpp>
#include <primejump/io/output_directory.hpp>
#include <primejump/io/report.hpp>
#include <primejump/parameters/fit.hpp>
#include <primejump/prior/prior_report.hpp>
#include <primejump/report/html.hpp>

#include "service/labels.hpp"
#include "service/read_json.hpp"
#include "service/tables.hpp"
#include "text.hpp"

namespace primejump::service {
namespace {

void say_where(Map& reply, const OutputFiles::Saved& saved) {
  reply.set("directory", saved.directory.string());
  if (!saved.reason.empty()) {
    std::get<Texts>(*reply.find("warnings"))
        .push_back(fmt::format("{} Results are in {}", saved.reason, saved.directory.string()));
  }
}

void add_draws(Map& reply, std::string_view name, Records draws) {
  reply.set(fmt::format("resampled_{}", name), resample(draws));
  reply.set(name, std::move(draws));
}

Value run(Job& job, const Observer& observer) {
  const Analysis& analysis = job.analysis;
  analysis.check();
  std::optional<OutputDirectory> output;
  if (job.saving) {
    output.emplace(analysis.config(), analysis.table(), *job.saving);
  }
  const Result result = analysis.search(observer);
  Texts warnings = result.warnings;
  if (!result.converged) {
    warnings.insert(warnings.begin(), result.verdict);
  }
  Map reply =
      make_reply(job, to_json(analysis.table(), result), result.summary(), std::move(warnings));
  add_draws(reply, "draws", read_numbers(draws_csv(result)));
  if (result.parameters) {
    add_draws(reply, "parameter_draws", parameter_draws(*result.parameters, true));
  }
  reply.set("posterior", describe_posterior(analysis, result));
  reply.set("report", to_html(analysis.config(), analysis.table(), result));
  if (output) {
    say_where(reply, output->save(result));
  }
  return reply;
}

Value inspect(Job& job, const Observer& /*observer*/) {
  const Table& table = job.analysis.table();
  Map reply = make_reply(job, to_json(table), describe(table));
  reply.set("notes", Texts());  // The summary has them.
  return reply;
}

Value score(Job& job, const Observer& observer) {
  const Texts models = texts_of(job.rest.take("models"));
  if (models.empty()) {
    throw InputError("score needs a model. Give one or more, such as '[a,b][b,c]' or 'a*b + b*c'.");
  }
  const Table& table = job.analysis.table();
  const Comparison comparison = job.analysis.score(models, observer.stop);
  Map reply = make_reply(job, to_json(table, comparison), describe(table, comparison));
  // The JSON counts models from 0, which would mislead in R.
  auto& result = std::get<Map>(*reply.find("result"));
  if (auto* factors = result.find("bayes_factors")->as<Records>()) {
    const auto& texts =
        std::get<List>(*std::get<Records>(*result.find("models")).columns.find("model"));
    for (const char* side : {"numerator", "denominator"}) {
      const auto& places = std::get<Numbers>(*factors->columns.find(side)).values;
      List named(places.size());
      std::ranges::transform(places, named.begin(),
                             [&](double place) { return texts[static_cast<std::size_t>(place)]; });
      factors->columns.set(side, std::move(named));
    }
  }
  return reply;
}

Value fit(Job& job, const Observer& observer) {
  const Texts models = texts_of(job.rest.take("models"));
  if (models.size() != 1) {
    throw InputError("fit takes one model. Compare several with 'score'.");
  }
  NamedTerms margins;
  if (const Value given = job.rest.take("margins"); const auto* list = given.as<List>()) {
    margins.resize(list->size());
    std::ranges::transform(*list, margins.begin(), texts_of);
  } else if (!given.is_null()) {
    margins.push_back(texts_of(given));
  }
  const Analysis& analysis = job.analysis;
  const auto fitted = fit_model(analysis, models.front(), margins, observer.stop);
  if (!fitted) {
    return {};
  }
  Map reply =
      make_reply(job, to_json(analysis.table(), *fitted), fitted->summary(), fitted->warnings);
  add_draws(reply, "parameter_draws", parameter_draws(fitted->parameters, false));
  if (job.saving) {
    say_where(reply, save(analysis, *fitted, analysis.config().output_directory, *job.saving));
  }
  return reply;
}

Value conditional(Job& job, const Observer& observer) {
  const Table& table = job.analysis.table();
  std::optional<ConditionalDirectory> output;
  if (job.saving) {
    output.emplace(job.analysis, job.analysis.config().output_directory, *job.saving);
  }
  const ConditionalResult result = search_conditionally(job.analysis, observer);
  Map reply = make_reply(job, to_json(table, result), describe(table, result), result.warnings);
  reply.set("report", to_html(job.analysis.config(), table, result));
  if (output) {
    say_where(reply, output->save(result));
  }
  return reply;
}

Value prior(Job& job, const Observer& observer) {
  const Config& config = job.analysis.config();
  const Table& table = job.analysis.table();
  std::optional<Model> model;
  if (const Value text = job.rest.take("models"); !text.is_null()) {
    model = parse_model(text_of(text), table.variable_names());
  }
  const DescribeOptions options{
      .seed = config.search.seed, .threads = config.search.threads, .stop = observer.stop};
  const PriorDescription description = config.locating_errors(
      [&] { return describe_prior(job.analysis.prior(), table, model, options); });
  Map reply = make_reply(job, to_json(table, description), describe(table, description),
                         description.warnings);
  if (job.saving) {
    say_where(reply, save(description, config, table, *job.saving));
  }
  return reply;
}

}  // namespace

Command find_command(std::string_view name) {
  const Texts names{"run", "inspect", "score", "fit", "predict", "conditional", "prior"};
  constexpr std::array commands{run, inspect, score, fit, predict_rows, conditional, prior};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(
        fmt::format("{} is not a command. {}", in_quotes(name), suggestion(name, names)));
  }
  return commands.at(found - names.begin());
}

Map make_reply(const Job& job, std::string_view json, std::string summary, Texts warnings) {
  const Table& table = job.analysis.table();
  Map result = read_json(json);
  add_labels(result, table.variable_names());
  Map reply;
  reply.set("result", std::move(result));
  reply.set("summary", std::move(summary));
  reply.set("description", describe_briefly(table));
  reply.set("notes", table.reading().notes);
  reply.set("warnings", std::move(warnings));
  reply.set("seed", std::to_string(job.analysis.config().search.seed));
  return reply;
}

}  // namespace primejump::service
