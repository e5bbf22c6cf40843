#include <algorithm>

#include "io/entries.hpp"
#include "io/setting_kinds.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

constexpr std::size_t most_alphas = 20;

Setting alphas(const char* key, Config& config) {
  const auto read_alphas = [&config](const Field& field) {
    config.prior.fixes_alpha = !field.is(Kind::scalar) || field.text() != "auto";
    if (!config.prior.fixes_alpha) {
      return;
    }
    std::vector<double> values;
    for (const Field& item : one_or_many(field)) {
      if (std::ranges::count(values, item.number()) > 0) {
        item.fail(fmt::format("{} is listed twice. Give each value once.", item.number()));
      }
      values.push_back(item.number());
    }
    if (values.empty() || values.size() > most_alphas) {
      field.expected(
          fmt::format("a number, or up to {} in a list such as [1, 2, 32]", most_alphas));
    }
    config.conjugate.alpha = values.front();
    config.other_alphas.assign(values.begin() + 1, values.end());
  };
  const auto write_alphas = [&config]() -> std::string {
    if (config.prior.elicits_alpha()) {
      return "auto";
    }
    std::vector<double> values = config.other_alphas;
    values.insert(values.begin(), config.conjugate.alpha);
    return values.size() == 1 ? write(values.front()) : write(values);
  };
  return {.key = key, .read = read_alphas, .write = write_alphas};
}

// One item of a list of parameters, hyperparameters or statements.
class Item {
 public:
  Item(const Field& field, const Texts& keys, std::string_view example)
      : field_(field), entries_(field, keys, example), example_(example) {
    entries_.refuse_together("odds_ratio", {"value"});
  }

  [[nodiscard]] std::optional<Field> find(std::string_view key) const { return entries_.find(key); }
  [[nodiscard]] Field need(std::string_view key) const {
    const auto found = find(key);
    if (!found) {
      field_.fail(fmt::format("an item lacks '{}'. Write it like {{{}}}.", key, example_));
    }
    return *found;
  }
  [[nodiscard]] bool is_odds_ratio() const { return !find("value"); }
  [[nodiscard]] Field amount() const { return need(is_odds_ratio() ? "odds_ratio" : "value"); }

  // Levels by variable, or only the variables.
  [[nodiscard]] NamedCell of() const {
    const Field field = need("of");
    NamedCell cell;
    if (field.is(Kind::map)) {
      read(field, cell);
    } else {
      for (const Field& name : one_or_many(field)) {
        if (!cell.emplace(name.text(), "").second) {
          field.expected("each variable once");
        }
      }
    }
    return cell;
  }

 private:
  Field field_;
  Entries entries_;
  std::string_view example_;
};

const char* scale_key(bool is_odds_ratio) { return is_odds_ratio ? "odds_ratio" : "value"; }

void read_item(const Field& field, ChosenParameter& parameter) {
  const Item item(field, {"of", "odds_ratio", "value"}, "of: [a, b], odds_ratio: 2");
  parameter = {
      .of = item.of(), .value = item.amount().number(), .is_odds_ratio = item.is_odds_ratio()};
}
std::string write_item(const ChosenParameter& parameter) {
  return fmt::format("{{of: {}, {}: {}}}", write(parameter.of), scale_key(parameter.is_odds_ratio),
                     parameter.value);
}

void read_item(const Field& field, Hyperparameter& hyperparameter) {
  const Item item(field, {"of", "s"}, "of: [a, b], s: 0.2");
  hyperparameter = {.of = item.of(), .s = item.need("s").number()};
}
std::string write_item(const Hyperparameter& hyperparameter) {
  return fmt::format("{{of: {}, s: {}}}", write(hyperparameter.of), hyperparameter.s);
}

void read_item(const Field& field, Statement& statement) {
  const Item item(field, {"of", "given", "odds_ratio", "value", "probability"},
                  "of: [a, b], odds_ratio: [0.4, 0.9], probability: 0.9");
  statement = {.of = item.of(),
               .is_odds_ratio = item.is_odds_ratio(),
               .probability = item.need("probability").number()};
  if (const auto given = item.find("given")) {
    read(*given, statement.given);
  }
  const auto limits = item.amount().list("[0.4, 0.9]");
  if (limits.size() != 2) {
    item.amount().expected("two limits, such as [0.4, 0.9] or [1, null]");
  }
  read(limits[0], statement.lower);
  read(limits[1], statement.upper);
}
std::string write_item(const Statement& statement) {
  return fmt::format("{{of: {}, given: {}, {}: [{}, {}], probability: {}}}", write(statement.of),
                     write(statement.given), scale_key(statement.is_odds_ratio),
                     write(statement.lower), write(statement.upper), statement.probability);
}

template <class Value>
Setting items(const char* key, std::vector<Value>& values) {
  const auto read_items = [&values](const Field& field) {
    values.clear();
    if (!field.is_empty()) {
      for (const Field& item : one_or_many(field)) {
        read_item(item, values.emplace_back());
      }
    }
  };
  const auto write_items = [&values] {
    Texts written(values.size());
    std::ranges::transform(values, written.begin(),
                           [](const Value& value) { return write_item(value); });
    return fmt::format("[{}]", fmt::join(written, ", "));
  };
  return {.key = key, .read = read_items, .write = write_items};
}

}  // namespace

std::vector<Setting> prior_settings(Config& config) {
  return {
      alphas("prior.alpha", config),
      text("prior.table", config.prior.table_file),
      items("prior.parameters", config.prior.parameters),
      items("prior.hyperparameters", config.prior.hyperparameters),
      items("prior.statements", config.prior.statements),
      plain("prior.models", config.problem.prior),
  };
}

}  // namespace primejump
