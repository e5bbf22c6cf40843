#include "io/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "text.hpp"

namespace primejump {
namespace {

using Kind = YamlValue::Kind;

constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t largest_expansion = 16 * largest_yaml_bytes;

std::size_t bytes_in(const YamlValue& value) {
  std::size_t bytes = sizeof(YamlValue) + value.key.size() + value.text.size();
  for (const YamlValue& item : value.items) {
    bytes += bytes_in(item);
  }
  return bytes;
}

// Builds the tree from the parser's events, which still show what yaml-cpp's own tree hides.
class TreeBuilder final : public YAML::EventHandler {
 public:
  void read(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // The bound matters: at a stray comma, yaml-cpp finds empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(*this); ++documents) {
      if (documents > 1) {
        throw YAML::ParserException(mark_, "unexpected text");
      }
    }
  }

  [[nodiscard]] YamlValue take() { return std::move(root_); }
  [[nodiscard]] int line() const { return mark_.line + 1; }
  [[nodiscard]] bool ends_in_quotes() const { return ends_in_quotes_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(begin(Kind::null, mark, "?"), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    YamlValue value = begin(Kind::scalar, mark, tag);
    value.text = text;
    add(std::move(value), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    mark_ = mark;
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      throw YamlError(line(), "this alias lies inside its own anchor. Write the value out.");
    }
    add(copy(found->second), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(Kind::list, mark, tag), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(Kind::map, mark, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    YamlValue value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    // The key that waits for its value.
    std::optional<YamlValue> key{};
    std::map<std::string, int> key_lines{};
  };

  YamlValue begin(Kind kind, const YAML::Mark& mark, const std::string& tag) {
    mark_ = mark;
    ends_in_quotes_ = kind == Kind::scalar && tag == "!";
    if (tag != "?" && tag != "!" && tag != "tag:yaml.org,2002:str") {
      throw YamlError(line(), fmt::format("{} is a YAML tag, which no setting takes. Remove it, or "
                                          "put the value in quotes.",
                                          in_quotes(tag)));
    }
    if (open_.size() > deepest_nesting) {
      throw YamlError(
          line(),
          fmt::format("values are nested more than {} deep. Check the brackets.", deepest_nesting));
    }
    return {.kind = kind, .line = line()};
  }

  YamlValue copy(const YamlValue& value) {
    copied_bytes_ += bytes_in(value);
    if (copied_bytes_ > largest_expansion) {
      throw YamlError(line(), fmt::format("the aliases expand to more than {} MB. Use fewer.",
                                          largest_expansion >> 20U));
    }
    return value;
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.value), closed.anchor);
  }

  void add(YamlValue value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      anchored_[anchor] = copy(value);
    }
    if (open_.empty()) {
      set_root(std::move(value));
    } else if (open_.back().value.kind == Kind::list) {
      open_.back().value.items.push_back(std::move(value));
    } else {
      add_to_map(open_.back(), std::move(value));
    }
  }

  // An empty document, such as follows a closing `---`, loses nothing.
  void set_root(YamlValue value) {
    if (value.kind == Kind::null) {
      return;
    }
    if (root_.kind != Kind::null) {
      throw YamlError(value.line,
                      "a second YAML document starts here. Keep one: remove the '---' above, or "
                      "mend the indentation or the brackets.");
    }
    root_ = std::move(value);
  }

  static void add_to_map(Collection& map, YamlValue value) {
    if (map.key) {
      value.key = std::move(map.key->text);
      value.line = map.key->line;
      map.value.items.push_back(std::move(value));
      map.key.reset();
      return;
    }
    if (value.kind != Kind::scalar) {
      throw YamlError(value.line, "this key is not text. Put it in quotes.");
    }
    const auto [earlier, is_new] = map.key_lines.emplace(value.text, value.line);
    if (!is_new) {
      throw YamlError(value.line, fmt::format("{} was already given on line {}. Keep one of them.",
                                              in_quotes(value.text), earlier->second));
    }
    map.key = std::move(value);
  }

  YamlValue root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, YamlValue> anchored_;
  std::size_t copied_bytes_ = 0;
  YAML::Mark mark_;
  bool ends_in_quotes_ = false;
};

// yaml-cpp reports an unclosed quote only if the text does not end in a line break.
bool has_unclosed_quote(const std::string& text) {
  try {
    TreeBuilder().read(text + "####");
  } catch (const YAML::Exception& error) {
    return error.msg == YAML::ErrorMsg::EOF_IN_SCALAR;
  } catch (const YamlError&) {
    return false;
  }
  return false;
}

std::string line_of(const std::string& text, int number) {
  std::istringstream lines(text);
  std::string line;
  while (number > 0 && std::getline(lines, line)) {
    --number;
  }
  std::erase_if(line, [](char byte) { return byte == '\0' || byte == '\r'; });
  return line;
}

YamlError explain(const YAML::Exception& error, const TreeBuilder& builder,
                  const std::string& text) {
  // An open quote runs on to the next one, and the parser stumbles only there.
  const std::string last_read = line_of(text, builder.line());
  if (builder.ends_in_quotes() && builder.line() <= error.mark.line &&
      (std::ranges::count(last_read, '"') % 2 == 1 ||
       std::ranges::count(last_read, '\'') % 2 == 1)) {
    return {builder.line(),
            fmt::format("the quote in {} runs on past the end of its line. Close it.",
                        in_quotes(last_read))};
  }
  // A missing bracket is noticed only where the text ends, far from the last value that was read.
  const bool is_unclosed =
      error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW || error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW;
  const int number = is_unclosed ? builder.line() : error.mark.line + 1;
  const std::string line = line_of(text, number);
  std::string remedy = "Check the indentation, and that each key is followed by ': '.";
  if (line.find("][") != std::string::npos || line.find("] [") != std::string::npos) {
    remedy = R"(Put a model in quotes, "[a,b][b,c]", and write terms as a list, [[a, b], [b, c]].)";
  } else if (is_unclosed) {
    remedy = "Close the bracket that was opened on or before this line.";
  } else if ((line_of(text, number - 1) + line).find("\u00a0") != std::string::npos) {
    remedy = "Replace the non-breaking spaces on this line or the one above with ordinary ones.";
  } else if (line.starts_with("```")) {
    remedy = "Delete the lines of backquotes.";
  } else if (line.find('\t') < line.find_first_not_of(" \t")) {
    remedy = "Indent with spaces, not tabs.";
  } else if (line.find('\\') != std::string::npos) {
    remedy = "Put text with a backslash in single quotes.";
  } else if (line.find_first_of("*&%@`") != std::string::npos) {
    remedy = "Put text that starts with a symbol in quotes.";
  }
  return {number, fmt::format("{} is not valid YAML ({}). {}", in_quotes(line), error.msg, remedy)};
}

}  // namespace

YamlValue parse_yaml(const std::string& text) {
  if (text.size() > largest_yaml_bytes) {
    throw YamlError(1, fmt::format("a config can hold at most {} MB. Data go in a file of their "
                                   "own, named by data.file.",
                                   largest_yaml_bytes >> 20U));
  }
  // To yaml-cpp such a file is one line, and a comment at its top hides all the rest.
  if (std::ranges::count(text, '\r') > 1 && text.find('\n') == std::string::npos) {
    throw YamlError(1, "the lines end in CR alone. Save the file with LF or CRLF line ends.");
  }
  TreeBuilder builder;
  std::optional<YAML::Exception> error;
  try {
    builder.read(text);
  } catch (const YAML::Exception& caught) {
    error.emplace(caught);
  }
  if (has_unclosed_quote(text)) {
    throw YamlError(builder.line(), fmt::format("a quote in or after {} is never closed. Close it.",
                                                in_quotes(line_of(text, builder.line()))));
  }
  if (error) {
    throw explain(*error, builder, text);
  }
  return builder.take();
}

std::string quote_yaml(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

}  // namespace primejump
