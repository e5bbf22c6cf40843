#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include <primejump/evidence/evidence.hpp>
#include <primejump/table/table.hpp>

namespace primejump {

/// It writes NaN and the infinities as null.
using Json = nlohmann::ordered_json;
using Names = std::span<const std::string>;

/// An object that is written as it grows, with a line for each record of its lists: a tree of the
/// half million edges of 1,000 variables would take many times the memory of its text.
class Document {
 public:
  void add(std::string_view key, const Json& value) {
    begin(key);
    append(value);
  }

  /// Nests the text of a finished document.
  void add_document(std::string_view key, std::string_view text) {
    begin(key);
    text_ += text;
  }

  template <class Item, class Convert>
  void add_records(std::string_view key, const std::vector<Item>& items, const Convert& convert) {
    begin(key);
    text_ += '[';
    for (const Item& item : items) {
      text_ += &item == items.data() ? "\n    " : ",\n    ";
      append(convert(item));
    }
    text_ += items.empty() ? "]" : "\n  ]";
  }

  [[nodiscard]] std::string finish() { return std::move(text_) + "\n}\n"; }

 private:
  void begin(std::string_view key) {
    text_ += text_.empty() ? "{\n  " : ",\n  ";
    append(key);
    text_ += ": ";
  }
  void append(const Json& value) {
    text_ += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  std::string text_;
};

/// A document that has its format, the version and how the data were read.
[[nodiscard]] Document document_about(const Table& table);

[[nodiscard]] Json or_null(const std::optional<double>& value);
[[nodiscard]] Json or_null(const std::string& text);
/// An integer where it is whole.
[[nodiscard]] Json count_json(double count);
[[nodiscard]] Json names_json(const VariableSet& variables, Names names);
[[nodiscard]] Json generators_json(const std::vector<VariableSet>& generators, Names names);
void add_evidence(Json& record, const Evidence& evidence);

}  // namespace primejump
