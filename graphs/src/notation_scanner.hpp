#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace primejump {

/// The characters that end an unquoted name between brackets, and in a formula.
inline constexpr std::string_view bracket_symbols = "[],";
inline constexpr std::string_view formula_symbols = "[],+*:^()~";

/// The name as NotationScanner reads it back: in double quotes if it could not stand bare among
/// these symbols.
[[nodiscard]] std::string spell_name(std::string_view name, std::string_view symbols);

/// Text for a message: on one line, and shortened if it is long.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t around = 0);

/// Reads the symbols and names of a model's text, skipping the spaces between them.
class NotationScanner {
 public:
  explicit NotationScanner(std::string_view text) : text_(text) { advance(0); }

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }
  [[nodiscard]] bool at_end() const { return rest().empty(); }
  [[nodiscard]] bool at(char symbol) const { return rest().starts_with(symbol); }
  [[nodiscard]] bool at_quote() const;

  /// Moves past the symbol if it comes next.
  bool accept(char symbol);
  /// A quoted name, or else everything up to one of the symbols, which may be nothing.
  std::string read_name(std::string_view symbols);

  /// Throws an InputError that shows the text and the position.
  [[noreturn]] void fail(std::size_t position, std::string_view problem) const;

 private:
  void advance(std::size_t count);
  std::string read_quoted();
  char read_escape();

  std::string_view text_;
  std::size_t position_ = 0;
};

}  // namespace primejump
