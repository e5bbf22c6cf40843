#include <primejump/service/value.hpp>

#include <algorithm>
#include <utility>

namespace primejump::service {

Map::Map() = default;
Map::Map(const Map& other) = default;
Map::Map(Map&& other) noexcept = default;
Map& Map::operator=(const Map& other) = default;
Map& Map::operator=(Map&& other) noexcept = default;
Map::~Map() = default;

Value* Map::find(std::string_view key) {
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? nullptr : &values[found - keys.begin()];
}

void Map::set(std::string_view key, Value value) {
  if (Value* old = find(key)) {
    *old = std::move(value);
  } else {
    keys.emplace_back(key);
    values.push_back(std::move(value));
  }
}

void Map::set_first(std::string key, Value value) {
  keys.insert(keys.begin(), std::move(key));
  values.insert(values.begin(), std::move(value));
}

Value Map::take(std::string_view key) {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) {
    return {};
  }
  const auto place = values.begin() + (found - keys.begin());
  Value value = std::move(*place);
  values.erase(place);
  keys.erase(found);
  return value;
}

}  // namespace primejump::service
