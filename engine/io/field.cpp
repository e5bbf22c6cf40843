#include "io/field.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "text.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

// Enough of a value to recognise it.
std::string sketch(const YamlValue& value) {
  if (value.kind == Kind::null || value.kind == Kind::scalar) {
    return value.kind == Kind::null ? "null" : value.text;
  }
  std::string items;
  for (const YamlValue& item : value.items) {
    items += items.empty() ? "" : ", ";
    items += value.kind == Kind::map ? item.key + ": " + sketch(item) : sketch(item);
  }
  return value.kind == Kind::map ? "{" + items + "}" : "[" + items + "]";
}

}  // namespace

std::string Field::origin() const {
  return file_.empty() ? "--set" : fmt::format("{}:{}:", file_, value_->line);
}

bool Field::is_empty() const { return !is(Kind::scalar) && value_->items.empty(); }

bool Field::is_false() const {
  // R writes YAML 1.1, whose words are yes and no.
  const std::string word = lower_case(value_->text);
  return word == "false" || word == "no" || word == "off";
}

const std::string& Field::text() const {
  if (is(Kind::null)) {
    fail(
        "a value is missing. Give one; if you mean the word null or a text that starts with #, "
        "put it in quotes.");
  }
  if (!is(Kind::scalar)) {
    expected("a single value (text with brackets or ': ' goes in quotes)");
  }
  return value_->text;
}

bool Field::boolean() const {
  const std::string word = lower_case(value_->text);
  if (word != "true" && word != "yes" && word != "on" && !is_false()) {
    expected("true or false");
  }
  return !is_false();
}

double Field::number() const {
  const auto number = parse_number<double>(value_->text);
  if (!number || !std::isfinite(*number)) {
    expected("a finite number, written like 0.5 or 1e-3");
  }
  return *number;
}

template <class Integer>
Integer Field::integer() const {
  if (const auto exact = parse_number<Integer>(value_->text)) {
    return *exact;
  }
  constexpr double exact_below = 0x1p53;
  const auto number = parse_number<double>(value_->text);
  if (!number || *number != std::floor(*number)) {
    expected("a whole number, written like 1000 or 1e6");
  }
  if (std::abs(*number) >= exact_below || !std::in_range<Integer>(std::llround(*number))) {
    expected(fmt::format("a whole number that is neither negative nor above {}",
                         std::numeric_limits<Integer>::max()));
  }
  return static_cast<Integer>(*number);
}

template int Field::integer() const;
template std::int64_t Field::integer() const;
template std::uint64_t Field::integer() const;

std::vector<Field> Field::list(std::string_view example) const {
  if (value_->may_be_list) {
    return {*this};
  }
  return items(Kind::list, fmt::format("a list, such as {}", example));
}

std::vector<Field> Field::map(std::string_view example) const {
  return items(Kind::map, fmt::format("lines of the form 'key: value', such as '{}'", example));
}

std::vector<Field> Field::items(Kind kind, std::string_view what) const {
  if (!is(kind) && !is_empty()) {
    expected(what);
  }
  const std::string prefix = key_.empty() ? "" : key_ + ".";
  std::vector<Field> fields;
  fields.reserve(value_->items.size());
  for (const YamlValue& item : value_->items) {
    fields.emplace_back(item, kind == Kind::map ? prefix + item.key : key_, file_);
  }
  return fields;
}

void Field::fail(std::string_view problem) const {
  throw InputError(
      fmt::format("{} {}{}{}", origin(), shorten(key_, 100), key_.empty() ? "" : ": ", problem));
}

void Field::expected(std::string_view what) const {
  fail(fmt::format("expected {}, but found {}.", what,
                   is(Kind::null) ? "no value" : in_quotes(sketch(*value_))));
}

}  // namespace primejump
