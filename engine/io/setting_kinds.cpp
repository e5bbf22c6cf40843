#include "io/setting_kinds.hpp"

#include <algorithm>
#include <cstdlib>

#include "text.hpp"

namespace primejump {
namespace {

namespace fs = std::filesystem;
using Kind = YamlValue::Kind;

template <class Value>
std::string write_map(const std::map<std::string, Value>& values) {
  Texts entries;
  entries.reserve(values.size());
  for (const auto& [name, value] : values) {
    entries.push_back(write(name) + ": " + write(value));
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
}  // namespace

std::size_t choose(const Field& field, const Texts& words) {
  const std::string word = lower_case(field.text());
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    field.fail(
        fmt::format("{} is not a choice. {}", in_quotes(field.text()), suggestion(word, words)));
  }
  return found - words.begin();
}

void read(const Field& field, std::string& text) { text = field.text(); }
std::string write(const std::string& text) { return quote_yaml(text); }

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
    if (!term.may_be_list()) {
      field.expected(fmt::format("a list of terms, each in brackets, such as {}", example));
    }
    read(term, terms.emplace_back());
  }
}

void read(const Field& field, NamedCell& cell) {
  for (const Field& variable : field.map("Age: Child")) {
    cell[variable.name()] = variable.text();
  }
}
std::string write(const NamedCell& cell) { return write_map(cell); }

void read(const Field& field, TextsByVariable& lists) {
  for (const Field& variable : field.map("Age: [Child, Adult]")) {
    read(variable, lists[variable.name()]);
  }
}
std::string write(const TextsByVariable& lists) { return write_map(lists); }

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

}  // namespace primejump
