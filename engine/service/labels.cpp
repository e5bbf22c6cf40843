#include "service/labels.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include <primejump/graphs/notation.hpp>

#include "service/request.hpp"

namespace primejump::service {
namespace {

List* list_at(Map& map, std::string_view key) {
  Value* value = map.find(key);
  return value == nullptr ? nullptr : value->as<List>();
}

Records* records_at(Map& map, std::string_view key) {
  Value* value = map.find(key);
  return value == nullptr ? nullptr : value->as<Records>();
}

template <class Convert>
List map_list(const List& list, const Convert& convert) {
  List converted;
  converted.reserve(list.size());
  for (const Value& item : list) {
    converted.push_back(item.is_null() ? Value() : Value(convert(item)));
  }
  return converted;
}

std::string cell_text(const Texts& variables, const Texts& levels) {
  std::string text;
  for (std::size_t index = 0; index < std::min(variables.size(), levels.size()); ++index) {
    fmt::format_to(std::back_inserter(text), "{}{}={}", index == 0 ? "" : ", ", variables[index],
                   levels[index]);
  }
  return text;
}

class Labeller {
 public:
  explicit Labeller(std::span<const std::string> names) : names_(names) {
    for (int index = 0; const std::string& name : names) {
      indices_[name] = index++;
    }
  }

  void label(Value& value) const {
    if (auto* map = value.as<Map>()) {
      label_fields(*map);
    } else if (auto* records = value.as<Records>()) {
      label_columns(records->columns);
    } else if (auto* list = value.as<List>()) {
      std::ranges::for_each(*list, [this](Value& item) { label(item); });
    }
  }

  void label_fields(Map& fields) const {
    std::ranges::for_each(fields.values, [this](Value& field) { label(field); });
    if (const Value* generators = fields.find("generators");
        generators != nullptr && generators->as<List>() != nullptr) {
      fields.set_first("model", model_text(*generators));
    }
  }

 private:
  void label_columns(Map& columns) const {
    std::ranges::for_each(columns.values, [this](Value& column) { label(column); });
    if (const List* generators = list_at(columns, "generators"); holds_lists(generators)) {
      columns.set_first(
          "model", map_list(*generators, [this](const Value& one) { return model_text(one); }));
    }
    if (const List* variables = list_at(columns, "variables"); holds_lists(variables)) {
      List terms = map_list(*variables,
                            [this](const Value& one) { return format_term(set_of(one), names_); });
      if (const List* levels = list_at(columns, "levels"); holds_lists(levels)) {
        List cells(levels->size());
        std::ranges::transform(*variables, *levels, cells.begin(), [](auto& names, auto& own) {
          return cell_text(texts_of(names), texts_of(own));
        });
        columns.set_first("label", std::move(cells));
      }
      columns.set_first("term", std::move(terms));
    }
  }

  // Keys can also be the names of variables, whose values are levels.
  static bool holds_lists(const List* column) {
    return column != nullptr && std::ranges::any_of(*column, [](const Value& item) {
             return item.as<List>() != nullptr;
           });
  }

  [[nodiscard]] VariableSet set_of(const Value& names) const {
    VariableSet set;
    for (const Value& name : std::get<List>(names)) {
      if (const auto found = indices_.find(std::get<std::string>(name)); found != indices_.end()) {
        set.insert(found->second);
      }
    }
    return set;
  }

  [[nodiscard]] std::string model_text(const Value& generators) const {
    const auto& list = std::get<List>(generators);
    std::vector<VariableSet> sets(list.size());
    std::ranges::transform(list, sets.begin(), [this](const Value& one) { return set_of(one); });
    return format_generators(sets, names_);
  }

  std::span<const std::string> names_;
  std::unordered_map<std::string_view, int> indices_;
};

// Half a million lists of two names would cost the host more than all the other columns.
void split_ends(Records& edges) {
  Value pairs = edges.columns.take("variables");
  for (const auto& [key, end] : {std::pair("to", 1), std::pair("from", 0)}) {
    const int place = end;
    edges.columns.set_first(key, map_list(std::get<List>(pairs), [place](const Value& pair) {
                              return std::get<List>(pair)[place];
                            }));
  }
}

// One odds ratio is listed in several strata.
void add_conditions(Records& odds_ratios) {
  List& labels = *list_at(odds_ratios.columns, "label");
  for (std::size_t row = 0; const Value& item : *list_at(odds_ratios.columns, "conditional_on")) {
    const auto& condition = std::get<Map>(item);
    auto& label = std::get<std::string>(labels[row++]);
    if (!condition.keys.empty()) {
      label += fmt::format(" at {}", cell_text(condition.keys, texts_of(condition.values)));
    }
  }
}

// So that code which reads `terms` also works on a search that saw none.
Records no_terms_like(const Records& edges) {
  Records terms;
  terms.columns.keys = edges.columns.keys;
  terms.columns.values.resize(edges.columns.values.size(), List());
  for (std::size_t index = 0; index < edges.columns.values.size(); ++index) {
    if (edges.columns.values[index].as<Numbers>() != nullptr) {
      terms.columns.values[index].emplace<Numbers>();
    }
  }
  terms.columns.set_first("term", List());
  return terms;
}

}  // namespace

void add_labels(Map& document, std::span<const std::string> names) {
  if (Records* edges = records_at(document, "edges")) {
    if (list_at(document, "terms") != nullptr) {
      document.set("terms", no_terms_like(*edges));
    }
    split_ends(*edges);
  }
  Labeller(names).label_fields(document);
  if (Records* odds_ratios = records_at(document, "odds_ratios")) {
    add_conditions(*odds_ratios);
  }
}

}  // namespace primejump::service
