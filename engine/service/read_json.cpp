#include "service/read_json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace primejump::service {
namespace {

constexpr double null_number = std::numeric_limits<double>::quiet_NaN();

bool fits_numbers(const Value& value) {
  return value.is_null() || value.as<double>() != nullptr || value.as<std::int64_t>() != nullptr;
}

// A column is Numbers until it is given something else.
void append(Value& column, Value value) {
  if (auto* numbers = column.as<Numbers>()) {
    if (fits_numbers(value)) {
      const auto* whole = value.as<std::int64_t>();
      const double other = value.as<double>() != nullptr ? *value.as<double>() : null_number;
      numbers->values.push_back(whole != nullptr ? static_cast<double>(*whole) : other);
      numbers->are_whole = numbers->are_whole && whole != nullptr;
      return;
    }
    List list(numbers->values.size());
    std::ranges::transform(numbers->values, list.begin(),
                           [](double number) { return std::isnan(number) ? Value() : number; });
    column = std::move(list);
  }
  column.as<List>()->push_back(std::move(value));
}

std::size_t length(const Value& column) {
  const auto* numbers = column.as<Numbers>();
  return numbers != nullptr ? numbers->values.size() : column.as<List>()->size();
}

void add_field(Records& records, const std::string& key, Value value) {
  auto* parts = value.as<Map>();
  if (parts != nullptr && !parts->keys.empty() &&
      std::ranges::all_of(parts->values, fits_numbers)) {
    for (std::size_t index = 0; index < parts->keys.size(); ++index) {
      add_field(records, fmt::format("{}_{}", key, parts->keys[index]), parts->values[index]);
    }
    return;
  }
  Value* column = records.columns.find(key);
  if (column == nullptr) {
    records.columns.set(key, Numbers{.values = std::vector(records.row_count, null_number),
                                     .are_whole = records.row_count == 0});
    column = &records.columns.values.back();
  }
  append(*column, std::move(value));
}

void end_row(Records& records) {
  ++records.row_count;
  for (Value& column : records.columns.values) {
    if (length(column) < records.row_count) {
      append(column, {});
    }
  }
}

// Fields go straight to their columns: a wide table has half a million edges.
class Builder : public nlohmann::json_sax<nlohmann::json> {
 public:
  Value result;

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(std::int64_t{value}); }
  bool number_unsigned(number_unsigned_t value) override {
    return std::in_range<std::int64_t>(value) ? add(static_cast<std::int64_t>(value))
                                              : add(static_cast<double>(value));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    open_.back().key = name;
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    Value* outer = open_.empty() ? nullptr : &open_.back().value;
    if (outer != nullptr && outer->as<List>() != nullptr && outer->as<List>()->empty()) {
      *outer = Records{};
    }
    if (outer != nullptr && outer->as<Records>() != nullptr && !open_.back().is_in_row) {
      open_.back().is_in_row = true;
    } else {
      open_.push_back({.value = Map{}});
    }
    return true;
  }
  bool end_object() override {
    if (!std::exchange(open_.back().is_in_row, false)) {
      return close();
    }
    end_row(*open_.back().value.as<Records>());
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    open_.push_back({.value = List{}});
    return true;
  }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    throw std::logic_error(error.what());
  }

 private:
  struct Open {
    Value value;
    std::string key{};
    bool is_in_row = false;
  };

  bool close() {
    Value value = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Value value) {
    if (open_.empty()) {
      result = std::move(value);
      return true;
    }
    Open& outer = open_.back();
    if (auto* list = outer.value.as<List>()) {
      list->push_back(std::move(value));
    } else if (auto* map = outer.value.as<Map>()) {
      map->keys.push_back(outer.key);
      map->values.push_back(std::move(value));
    } else if (outer.is_in_row) {
      add_field(*outer.value.as<Records>(), outer.key, std::move(value));
    } else {
      end_row(*outer.value.as<Records>());  // A null among records.
    }
    return true;
  }

  std::vector<Open> open_;
};

}  // namespace

Map read_json(std::string_view document) {
  Builder builder;
  nlohmann::json::sax_parse(document, &builder);
  return std::get<Map>(std::move(builder.result));
}

}  // namespace primejump::service
