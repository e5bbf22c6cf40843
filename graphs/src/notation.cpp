#include <primejump/graphs/notation.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <iterator>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <primejump/error.hpp>

#include "notation_scanner.hpp"

namespace primejump {
namespace {

using Terms = std::vector<VariableSet>;

constexpr std::size_t max_expanded_terms = 100'000;
constexpr int max_depth = 50;

std::string unknown_variable(std::string_view name, std::span<const std::string> names) {
  return fmt::format("there is no variable '{}'. {}", excerpt(name), suggestion(name, names));
}

std::string repeated_variable(std::string_view name) {
  return fmt::format("'{}' is named twice in one term. Name it once.", excerpt(name));
}

// model    = ["~"] (brackets | sum)
// brackets = bracket {["+" | ","] bracket}
// bracket  = "[" [name {"," name}] "]"
// sum      = product {"+" product}
// product  = power {("*" | ":") power}
// power    = ("(" sum ")" | name | "." | "1") ["^" number]
// A model holds every subset of its terms, so "*" and ":" mean the same.
class ModelParser {
 public:
  ModelParser(std::string_view text, std::span<const std::string> names)
      : scanner_(text), names_(names) {
    for (int variable = 0; variable < std::ssize(names); ++variable) {
      numbers_.emplace(names[variable], variable);
    }
  }

  Terms parse() && {
    scanner_.accept('~');
    if (scanner_.at_end()) {
      fail("the model is empty. Write [a,b][b,c] or a*b + b*c, or [] for independence.");
    }
    if (scanner_.at('[')) {
      return brackets();
    }
    Terms terms = sum(0);
    if (!scanner_.at_end()) {
      fail_in_formula(scanner_.at(')') ? "this ')' closes nothing. Remove it, or add its '('."
                                       : "expected '+' between terms, or '*' within one.");
    }
    return terms;
  }

 private:
  Terms brackets() {
    Terms terms{bracket()};
    while (!scanner_.at_end()) {
      if (!scanner_.accept('+')) {
        scanner_.accept(',');
      }
      terms.push_back(bracket());
    }
    return terms;
  }

  VariableSet bracket() {
    if (!scanner_.accept('[')) {
      fail("expected '['. Put every term in brackets, as in [a,b][b,c].");
    }
    VariableSet term;
    while (!scanner_.accept(']')) {
      if (!term.empty() && !scanner_.accept(',')) {
        fail("expected ',' or ']'. Write each term as in [a,b].");
      }
      const Word word = read_word(bracket_symbols);
      const int variable = look_up(word);
      if (term.contains(variable)) {
        scanner_.fail(word.position, repeated_variable(word.name));
      }
      term.insert(variable);
    }
    return term;
  }

  Terms sum(int depth) {
    Terms terms = product(depth);
    while (scanner_.accept('+')) {
      std::ranges::move(product(depth), std::back_inserter(terms));
    }
    return terms;
  }

  Terms product(int depth) {
    Terms terms = power(depth);
    while (scanner_.accept('*') || scanner_.accept(':')) {
      const std::size_t start = scanner_.position();
      const Terms left = std::exchange(terms, {});
      const Terms right = power(depth);
      // A term that is spelled out is no expansion.
      if (left.size() > 1 || right.size() > 1) {
        count_expansion(left.size() * right.size(), start);
      }
      for (const VariableSet& first : left) {
        for (const VariableSet& second : right) {
          terms.push_back(first | second);
        }
      }
    }
    return terms;
  }

  Terms power(int depth) {
    Terms base = scanner_.at('(') ? group(depth + 1) : atom();
    if (!scanner_.accept('^')) {
      return base;
    }
    const std::size_t start = scanner_.position();
    const std::string digits = scanner_.read_name(std::string(formula_symbols) + '-');
    const char* const end = digits.data() + digits.size();
    std::size_t exponent = 0;
    if (std::from_chars(digits.data(), end, exponent).ptr != end || exponent == 0) {
      scanner_.fail(start, "expected the order of the interactions after '^', as in (a+b+c)^2.");
    }
    return unions(base, std::min(exponent, base.size()), start);
  }

  // The union of every choice of `count` terms.
  Terms unions(const Terms& base, std::size_t count, std::size_t position) {
    Terms chosen(1);
    std::vector<std::size_t> next_free{0};
    for (std::size_t missing = count; missing > 0; --missing) {
      const Terms shorter = std::exchange(chosen, {});
      const std::vector<std::size_t> starts = std::exchange(next_free, {});
      for (std::size_t choice = 0; choice < shorter.size(); ++choice) {
        for (std::size_t next = starts[choice]; next + missing <= base.size(); ++next) {
          count_expansion(1, position);
          chosen.push_back(shorter[choice] | base[next]);
          next_free.push_back(next + 1);
        }
      }
    }
    return chosen;
  }

  Terms group(int depth) {
    if (depth > max_depth) {
      fail(fmt::format("parentheses nest more than {} deep. Remove some.", max_depth));
    }
    scanner_.accept('(');
    Terms terms = sum(depth);
    if (!scanner_.accept(')')) {
      fail_in_formula("expected ')'. Close every parenthesis.");
    }
    return terms;
  }

  Terms atom() {
    const Word word = read_word(formula_symbols);
    if (scanner_.at('~')) {
      fail("a log-linear model has no response. Remove what comes before the '~'.");
    }
    const bool may_be_keyword = !word.is_quoted && !numbers_.contains(word.name);
    if (may_be_keyword && word.name == "1") {
      return Terms(1);
    }
    if (may_be_keyword && word.name == ".") {
      count_expansion(names_.size(), word.position);
      return Model(static_cast<int>(names_.size())).generators();
    }
    return {VariableSet{look_up(word)}};
  }

  struct Word {
    std::size_t position;
    // The text from the start of the word on.
    std::string_view onward;
    std::string_view symbols;
    bool is_quoted;
    std::string name;
  };

  Word read_word(std::string_view symbols) {
    return {scanner_.position(), scanner_.rest(), symbols, scanner_.at_quote(),
            scanner_.read_name(symbols)};
  }

  [[nodiscard]] int look_up(const Word& word) const {
    const bool is_missing = word.name.empty() && !word.is_quoted;
    if (const auto found = numbers_.find(word.name); found != numbers_.end() && !is_missing) {
      return found->second;
    }
    scanner_.fail(word.position, explain(word));
  }

  [[nodiscard]] std::string explain(const Word& word) const {
    if (word.is_quoted) {
      return unknown_variable(word.name, names_);
    }
    for (const std::string& name : names_) {
      if (name.size() > word.name.size() && word.onward.starts_with(name)) {
        return fmt::format("the name '{}' needs quotes here. Write {}.", excerpt(name),
                           excerpt(spell_name(name, word.symbols)));
      }
    }
    if (word.name.empty()) {
      return "expected the name of a variable. Add one, or remove the symbol that has none.";
    }
    if (word.symbols == formula_symbols &&
        (word.name.starts_with('-') || word.name.find(" -") != std::string::npos)) {
      return std::string(no_removal);
    }
    return unknown_variable(word.name, names_);
  }

  void count_expansion(std::size_t terms, std::size_t position) {
    expanded_terms_ += terms;
    if (expanded_terms_ > max_expanded_terms) {
      scanner_.fail(position, fmt::format("expanding the formula takes more than {} terms. Use "
                                          "fewer variables or a lower order.",
                                          max_expanded_terms));
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    scanner_.fail(scanner_.position(), problem);
  }

  [[noreturn]] void fail_in_formula(std::string_view problem) const {
    fail(scanner_.at('-') ? no_removal : problem);
  }

  static constexpr std::string_view no_removal =
      "terms cannot be removed with '-'. List the terms that stay.";

  NotationScanner scanner_;
  std::span<const std::string> names_;
  std::unordered_map<std::string_view, int> numbers_;
  std::size_t expanded_terms_ = 0;
};

}  // namespace

Model parse_model(std::string_view text, std::span<const std::string> names) {
  return Model(static_cast<int>(names.size()), ModelParser(text, names).parse());
}

VariableSet find_variables(std::span<const std::string> wanted,
                           std::span<const std::string> names) {
  VariableSet variables;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw InputError(unknown_variable(name, names));
    }
    const auto variable = static_cast<int>(found - names.begin());
    if (variables.contains(variable)) {
      throw InputError(repeated_variable(name));
    }
    variables.insert(variable);
  }
  return variables;
}

std::string format_term(const VariableSet& term, std::span<const std::string> names) {
  std::string text = "[";
  for (const int variable : term) {
    if (text.size() > 1) {
      text += ',';
    }
    text += spell_name(names[variable], bracket_symbols);
  }
  return text + ']';
}

std::string format_generators(std::span<const VariableSet> generators,
                              std::span<const std::string> names) {
  std::string text;
  for (const VariableSet& generator : generators) {
    text += format_term(generator, names);
  }
  return generators.empty() ? "[]" : text;
}

}  // namespace primejump
