#include "io/settings.hpp"

#include <algorithm>
#include <cstdlib>
#include <type_traits>

#include <fmt/format.h>

#include "io/names.hpp"
#include "text.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Kind = YamlValue::Kind;
using Texts = std::vector<std::string>;
using TextsByVariable = std::map<std::string, Texts>;

// The index of the field's word. The `later` words name methods that this version lacks.
std::size_t choose(const Field& field, const Texts& words, const Texts& later = {}) {
  const std::string word = lower_case(field.text());
  if (std::ranges::find(later, word) != later.end()) {
    field.fail(fmt::format("{} is not supported in this version. Use {}.", in_quotes(word),
                           fmt::join(words, " or ")));
  }
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    field.fail(
        fmt::format("{} is not a choice. {}", in_quotes(field.text()), suggestion(word, words)));
  }
  return found - words.begin();
}

// Each type of value has a read() and a write().

void read(const Field& field, std::string& text) { text = field.text(); }
std::string write(const std::string& text) { return quote_yaml(text); }

template <class Number>
requires std::is_arithmetic_v<Number>
void read(const Field& field, Number& number) {
  if constexpr (std::is_same_v<Number, bool>) {
    number = field.boolean();
  } else if constexpr (std::is_integral_v<Number>) {
    number = field.integer<Number>();
  } else {
    number = field.number();
  }
}
template <class Number>
requires std::is_arithmetic_v<Number> std::string write(Number number) {
  return fmt::to_string(number);
}

// A separator.
void read(const Field& field, char& character) {
  const std::map<std::string, char> names{
      {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}};
  const auto named = names.find(lower_case(field.text()));
  if (named == names.end() && field.text().size() != 1) {
    field.expected("one ASCII character in quotes, or tab, space, comma or semicolon");
  }
  character = named == names.end() ? field.text().front() : named->second;
}
std::string write(char character) { return write(std::string(1, character)); }

void read(const Field& field, fs::path& path) {
  const std::string& text = field.text();
  if (text.empty() || text.find('\0') != std::string::npos) {
    field.expected("a path");
  }
  // No shell expands a tilde in a config, or after `--set KEY=`.
  const char* const home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  path = text.starts_with("~/") && home != nullptr ? fs::path(home + text.substr(1))
                                                   : fs::path(field.file()).parent_path() / text;
}
std::string write(const fs::path& path) { return write(path.string()); }

void read(const Field& field, Texts& texts) {
  texts.clear();
  for (const Field& item : field.list("[a, b]")) {
    texts.push_back(item.text());
  }
}

void read(const Field& field, NamedTerms& terms) {
  constexpr std::string_view example = "[[a, b], [b, c]]";
  terms.clear();
  for (const Field& term : field.list(example)) {
    if (!term.is(Kind::list)) {
      field.expected(fmt::format("a list of terms, each in brackets, such as {}", example));
    }
    read(term, terms.emplace_back());
  }
}

template <class Item>
Texts write_each(const std::vector<Item>& items);

template <class Item>
std::string write(const std::vector<Item>& items) {
  return fmt::format("[{}]", fmt::join(write_each(items), ", "));
}

template <class Item>
Texts write_each(const std::vector<Item>& items) {
  Texts written;
  written.reserve(items.size());
  for (const Item& item : items) {
    written.push_back(write(item));
  }
  return written;
}

void read(const Field& field, TextsByVariable& lists) {
  for (const Field& variable : field.map("Age: [Child, Adult]")) {
    read(variable, lists[variable.name()]);
  }
}
std::string write(const TextsByVariable& lists) {
  Texts entries;
  for (const auto& [variable, texts] : lists) {
    entries.push_back(write(variable) + ": " + write(texts));
  }
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

ModelPrior read_prior(const Field& field) {
  const Texts priors{"uniform", "inclusion_probability", "beta_binomial"};
  constexpr std::string_view forms =
      "one of uniform, {inclusion_probability: 0.5} and {beta_binomial: [1, 1]}";
  if (field.is(Kind::scalar) && choose(field, priors) == 0) {
    return ModelPrior::uniform();
  }
  const auto entries = field.is(Kind::map) ? field.map("") : std::vector<Field>{};
  if (entries.size() != 1 || entries.front().name() == priors[0]) {
    field.expected(forms);
  }
  const Field& prior = entries.front();
  if (prior.name() == priors[1]) {
    return ModelPrior::inclusion_probability(prior.number());
  }
  if (prior.name() != priors[2]) {
    prior.fail("unknown key. " + suggestion(prior.name(), priors));
  }
  const auto shapes = prior.list("[1, 1]");
  if (shapes.size() != 2) {
    prior.expected("two numbers, such as [1, 1]");
  }
  return ModelPrior::beta_binomial(shapes[0].number(), shapes[1].number());
}
void read(const Field& field, ModelPrior& prior) { prior = read_prior(field); }
std::string write(const ModelPrior& prior) {
  const auto [included, excluded] = prior.parameters();
  switch (prior.kind()) {
    case ModelPrior::Kind::inclusion_probability:
      return fmt::format("{{inclusion_probability: {}}}", included);
    case ModelPrior::Kind::beta_binomial:
      return fmt::format("{{beta_binomial: [{}, {}]}}", included, excluded);
    case ModelPrior::Kind::uniform:
      return "uniform";
    case ModelPrior::Kind::custom:
      break;
  }
  throw SettingError("prior.models", "a function cannot be written to a config.");
}

template <class Value>
void read(const Field& field, std::optional<Value>& value) {
  value.reset();
  if (!field.is(Kind::null)) {
    read(field, value.emplace());
  }
}
template <class Value>
std::string write(const std::optional<Value>& value) {
  return value ? write(*value) : "null";
}

template <class Value>
Setting plain(const char* key, Value& value) {
  return {.key = key,
          .read = [&value](const Field& field) { read(field, value); },
          .write = [&value] { return write(value); },
          .has_entries = std::is_same_v<Value, TextsByVariable>};
}

template <class Value>
Setting text(const char* key, Value& value) {
  Setting setting = plain(key, value);
  setting.is_text = true;
  return setting;
}

template <class Enumeration>
Setting choice(const char* key, Enumeration& value, const Texts& later = {}) {
  const Texts words(names_of<Enumeration>.begin(), names_of<Enumeration>.end());
  return {.key = key,
          .read =
              [&value, words, later](const Field& field) {
                value = static_cast<Enumeration>(choose(field, words, later));
              },
          .write = [&value] { return std::string(name_of(value)); }};
}

// A list for all variables, a list per variable, or a list that holds both.
Setting missing_codes(const char* key, ReadOptions& data) {
  const auto read_codes = [&data](const Field& field) {
    if (field.is(Kind::map)) {
      read(field, data.missing_codes_by_variable);
      return;
    }
    data.missing_codes.clear();
    for (const Field& item : field.list(R"(["", NA, -99])")) {
      if (item.is(Kind::map)) {
        read(item, data.missing_codes_by_variable);
      } else {
        data.missing_codes.push_back(item.text());
      }
    }
  };
  const auto write_codes = [&data] {
    Texts items = write_each(data.missing_codes);
    if (!data.missing_codes_by_variable.empty()) {
      items.push_back(write(data.missing_codes_by_variable));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  };
  return {.key = key, .read = read_codes, .write = write_codes, .has_entries = true};
}

Setting start(const char* key, std::string& value) {
  Setting setting = text(key, value);
  setting.read = [&value](const Field& field) {
    if (field.is(Kind::list)) {
      field.expected(R"(dispersed, empty, or a model in quotes such as "[a,b][b,c]")");
    }
    value = field.text();
    if (value == "conditional") {
      field.fail(
          "'conditional' is not supported in this version. Use dispersed, empty or a model.");
    }
  };
  return setting;
}

// A key that is accepted only where it asks for nothing.
Setting unsupported(const char* key) {
  return {.key = key, .read = [](const Field& field) {
            if (!field.is_empty() && !field.is_false()) {
              field.fail("this setting is not supported in this version. Remove it.");
            }
          }};
}

}  // namespace

std::vector<Setting> settings_of(Config& config) {
  return {
      text("data.file", config.data_file),
      text("data.separator", config.data.separator),
      text("data.encoding", config.data.encoding),
      text("data.count", config.data.count),
      plain("data.variables", config.data.variables),
      plain("data.levels", config.data.levels),
      missing_codes("data.missing_codes", config.data),
      choice("data.missing", config.data.missing),
      unsupported("data.structural_zeros"),
      unsupported("data.unobserved"),
      plain("prior.alpha", config.conjugate.alpha),
      unsupported("prior.table"),
      plain("prior.models", config.problem.prior),
      choice("search.space", config.problem.space),
      choice("search.score", config.score),
      choice("search.sampler", config.search.sampler, {"joint"}),
      plain("search.require", config.problem.require),
      plain("search.forbid", config.problem.forbid),
      plain("search.max_order", config.problem.max_order),
      plain("search.max_cells", config.conjugate.max_cells),
      start("search.start", config.search.start),
      plain("search.chains", config.search.chains),
      plain("search.seed", config.search.seed),
      plain("search.tolerance", config.search.tolerance),
      plain("search.seconds", config.search.seconds),
      plain("search.steps", config.search.steps),
      plain("search.memory", config.search.memory),
      plain("search.verify", config.search.verify),
      unsupported("population.all_lists_term"),
      text("output.directory", config.output_directory),
      plain("output.models", config.search.listed_models),
  };
}

}  // namespace primejump
