#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace primejump::service {

struct Value;

using List = std::vector<Value>;
/// As an R character vector, one text can stand for a list of one.
using Texts = std::vector<std::string>;
using Codes = std::vector<std::int32_t>;

/// NaN stands for null.
struct Numbers {
  std::vector<double> values{};
  /// Whether they are integers by nature, and none is null.
  bool are_whole = false;
};

struct Map {
  std::vector<std::string> keys;
  std::vector<Value> values;

  // Defined where Value is complete.
  Map();
  Map(const Map& other);
  Map(Map&& other) noexcept;
  Map& operator=(const Map& other);
  Map& operator=(Map&& other) noexcept;
  ~Map();

  /// Null if the key is absent.
  [[nodiscard]] Value* find(std::string_view key);
  /// Adds the key at the end, or replaces its value.
  void set(std::string_view key, Value value);
  void set_first(std::string key, Value value);
  /// Removes the key. The value is null if it was absent.
  Value take(std::string_view key);
};

/// A list of records, held as a data frame: each column is Numbers or a List.
struct Records {
  Map columns{};
  std::size_t row_count = 0;
};

/// What passes between the engine and another language: JSON's kinds, and columns for speed.
struct Value : std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map,
                            Records, Texts, Codes, Numbers> {
  using variant::variant;

  /// Null if it is of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(this);
  }
  template <class Kind>
  [[nodiscard]] Kind* as() {
    return std::get_if<Kind>(this);
  }
  [[nodiscard]] bool is_null() const { return index() == 0; }
  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    return std::visit(visitor, static_cast<const variant&>(*this));
  }
};

}  // namespace primejump::service
