#include <primejump/graphs/notation.hpp>

#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <primejump/error.hpp>

#include "graphs/oracles.hpp"

namespace primejump {
namespace {

using Names = std::vector<std::string>;
using Cases = std::vector<std::pair<std::string, std::string>>;

const Names letters{"a", "b", "c", "d"};
const Names awkward{"hair colour", "cap-shape", "bruises?", "weight (kg)", "a,b", "Größe"};

Names numbered_names(int count) {
  Names names;
  for (int variable = 0; variable < count; ++variable) {
    names.push_back(std::string("x").append(std::to_string(variable)));
  }
  return names;
}

// The model in brackets, or the message that refuses it.
std::string read(std::string_view text, const Names& names) {
  try {
    return format_generators(parse_model(text, names).generators(), names);
  } catch (const InputError& error) {
    return error.what();
  }
}

void expect_models(const Names& names, const Cases& cases) {
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(read(text, names), expected) << text;
  }
}

void expect_refusals(const Names& names, const Cases& cases) {
  for (const auto& [text, expected] : cases) {
    const std::string message = read(text, names);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, expected, message);
    EXPECT_LT(message.size(), 400U);
  }
}

TEST(Notation, ReadsBrackets) {
  expect_models(letters, {{"[a,b][b,c]", "[a,b][b,c][d]"},
                          {" [ c , b ]\n\t[b,a] ", "[a,b][b,c][d]"},
                          {"[a,b], [c,d] + [a]", "[a,b][c,d]"},
                          {"[]", "[a][b][c][d]"}});
}

TEST(Notation, ReadsFormulasAsRDoes) {
  expect_models(letters, {{"a*b + b*c", "[a,b][b,c][d]"},
                          {"~ 1 + a + b + a:b", "[a,b][c][d]"},
                          {"1", "[a][b][c][d]"},
                          {".", "[a][b][c][d]"},
                          {"(a+b+c)^2", "[a,b][a,c][b,c][d]"},
                          {"~.^2", "[a,b][a,c][a,d][b,c][b,d][c,d]"},
                          {". ^ 3", "[a,b,c][a,b,d][a,c,d][b,c,d]"},
                          {".^9", "[a,b,c,d]"},
                          {"a*.", "[a,b][a,c][a,d]"},
                          {"(a+b):(c+d)", "[a,c][a,d][b,c][b,d]"},
                          {"(a*b + c + d)^2", "[a,b,c][a,b,d][c,d]"},
                          {"d*(a+b+c)^2", "[a,b,d][a,c,d][b,c,d]"},
                          {"`a`*'b'*\"c\"", "[a,b,c][d]"}});
}

TEST(Notation, ReadsAwkwardNames) {
  const std::string expected = R"([hair colour,cap-shape,bruises?][weight (kg),"a,b",Größe])";
  expect_models(awkward,
                {{expected, expected},
                 {"hair colour * cap-shape*bruises? + `weight (kg)`:'a,b':Größe", expected}});
  expect_models({"1", "2", "."}, {{"1*2", "[1,2][.]"}, {"2*.", "[1][2,.]"}});
}

TEST(Notation, RefusesWithTheTextThePlaceAndTheRemedy) {
  EXPECT_EQ(read("[Größe,cap-shap]", awkward),
            "model '[Größe,cap-shap]', at character 8: there is no variable 'cap-shap'. "
            "Did you mean 'cap-shape'?");
  expect_refusals(letters, {{" ", "the model is empty"},
                            {"[a,b", "at the end: expected ',' or ']'"},
                            {"[a,,b]", "character 4: expected the name"},
                            {"[a,]", "character 4: expected the name"},
                            {"[a,b,a]", "character 6: 'a' is named twice"},
                            {"[a,b] c", "character 7: expected '['"},
                            {"[a b]", "no variable 'a b'"},
                            {"a*b +", "at the end: expected the name"},
                            {"a,b", "character 2: expected '+'"},
                            {"(a+b", "expected ')'"},
                            {"a+b)", "closes nothing"},
                            {"(a+b)^0", "order of the interactions"},
                            {"(a+b)^1.5", "order of the interactions"},
                            {"(a+b)^", "order of the interactions"},
                            {"a*b - a:b", "cannot be removed"},
                            {".^2 - a:b", "cannot be removed"},
                            {"Freq ~ a*b", "Remove what comes before the '~'"},
                            {"a*`b", "character 3: the quote is not closed"},
                            {R"("a\q")", "character 3: unknown escape"},
                            {"a*`1`", "no variable '1'"}});
  expect_refusals(
      awkward, {{"Größe*weight (kg)", R"-(Write "weight (kg)".)-"}, {"[a,b]", R"(Write "a,b".)"}});
}

TEST(Notation, RefusesHugeExpansionsAndDeepNesting) {
  const Names names = numbered_names(1000);
  expect_refusals(names, {{".^2", "more than 100000 terms"},
                          {".^500", "more than 100000 terms"},
                          {".*.*.*.", "more than 100000 terms"},
                          {std::string(100'000, '('), "nest more than 50 deep"},
                          {std::string(100'000, 'x'), "there is no variable"}});
  EXPECT_EQ(parse_model(".^1000", names).order(), 1000);
  EXPECT_EQ(parse_model(".^2", numbered_names(100)).generators().size(), 4950U);
}

std::string random_text(const Names& pieces, unsigned max_pieces, std::mt19937& random) {
  std::string text;
  for (auto count = random() % (max_pieces + 1); count > 0; --count) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

const Names hostile_pieces{"a", "b",  "1",    ".",  " ",  ",", "[",    "]",   "(",
                           ")", "+",  "*",    ":",  "^",  "~", "-",    "\"",  "'",
                           "`", "\\", "\\x4", "\n", "\t", "é", "\x7f", {'\0'}};

TEST(Notation, RoundTripsWhateverTheNames) {
  std::mt19937 random(9);
  for (int trial = 0; trial < 1000; ++trial) {
    const int count = trial % 50 == 0 ? 90 : 6;
    std::set<std::string> distinct;
    while (std::ssize(distinct) < count) {
      distinct.insert(random_text(hostile_pieces, 4, random));
    }
    const Names names(distinct.begin(), distinct.end());
    const Model model(count, oracle::random_sets(count, count / 2, 4, random));
    const std::string text = format_generators(model.generators(), names);
    ASSERT_TRUE(parse_model(text, names) == model) << text;
    ASSERT_EQ(text.find('\n'), std::string::npos);
  }
}

TEST(Notation, AnyTextGivesAModelOrAOneLineMessage) {
  std::mt19937 random(10);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string result = read(random_text(hostile_pieces, 7, random), letters);
    ASSERT_TRUE(result.starts_with("[a") ||
                (result.starts_with("model '") && result.ends_with('.')) || result.ends_with('?'))
        << result;
    ASSERT_EQ(result.find('\n'), std::string::npos);
  }
}

TEST(Notation, FindsVariablesByTheirExactNames) {
  EXPECT_EQ(find_variables(Names{"a,b", "cap-shape"}, awkward), (VariableSet{1, 4}));
  EXPECT_THROW(static_cast<void>(find_variables(Names{"A"}, letters)), InputError);
  EXPECT_THROW(static_cast<void>(find_variables(Names{"a", "a"}, letters)), InputError);
}

TEST(Suggestion, OffersTheNearestChoice) {
  const Names keys{"seconds", "seed", "steps", "tolerance"};
  EXPECT_EQ(suggestion("tolerence", keys), "Did you mean 'tolerance'?");
  EXPECT_EQ(suggestion("SEED", keys), "Did you mean 'seed'?");
  EXPECT_EQ(suggestion("sede", keys), "Did you mean 'seed'?");
  EXPECT_EQ(suggestion("seeds", keys), "Did you mean 'seed'?");
}

TEST(Suggestion, ListsAFewChoicesWhenNoneIsNear) {
  EXPECT_EQ(suggestion("z", letters), "The choices are 'a', 'b', 'c' and 'd'.");
  EXPECT_EQ(suggestion("z", Names{"a"}), "The only choice is 'a'.");
  EXPECT_EQ(suggestion("z", {}), "There is nothing to choose from.");
  EXPECT_TRUE(suggestion("smoke", numbered_names(1000)).ends_with("'x11' and 988 more."));
}

}  // namespace
}  // namespace primejump
