#include "table/words.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>

namespace primejump {
namespace {

// The bytes of the blank that starts the text, or 0.
std::size_t blank_length(std::string_view text) {
  if (text.front() > ' ' && text.front() <= '~') {
    return 0;
  }
  constexpr std::array<std::string_view, 9> blanks{" ",      "\t",     "\r",     "\n",    "\u00a0",
                                                   "\u2009", "\u200b", "\u202f", "\ufeff"};
  const auto* blank =
      std::ranges::find_if(blanks, [&](std::string_view each) { return text.starts_with(each); });
  return blank == blanks.end() ? 0 : blank->size();
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Removes the marks from a leading "12,345,678". Marks that group anything else stay, and nothing
// groups the digits before an exponent.
void remove_grouping(std::string& text, char decimal_mark) {
  const auto digits_from = [&](std::size_t start) {
    const auto rest = std::string_view(text).substr(start);
    return static_cast<std::size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin());
  };
  std::size_t end = digits_from(0);
  if (end == 0 || end > 3 || text.front() == '0' || text.find_first_of("eE") != std::string::npos) {
    return;
  }
  const char mark = text[end];
  if (mark != ' ' && mark != '\'' && mark != (decimal_mark == '.' ? ',' : '.')) {
    return;
  }
  while (text[end] == mark && digits_from(end + 1) == 3) {
    text.erase(end, 1);
    end += 3;
  }
}

char32_t plain_letter(char32_t letter) {
  // The base letters of U+00C0 to U+017F, with '_' where Unicode gives none.
  constexpr std::string_view bases =
      "aaaaaa_ceeeeiiii_nooooo__uuuuy__aaaaaa_ceeeeiiii_nooooo__uuuuy_y"
      "aaaaaaccccccccdd__eeeeeeeeeegggggggghh__iiiiiiiii___jjkk_llllll_"
      "___nnnnnn___oooooo__rrrrrrsssssssstttt__uuuuuuuuuuuuwwyyyzzzzzz_";
  if (letter >= 0xc0 && letter < 0x180 && bases[letter - 0xc0] != '_') {
    return static_cast<unsigned char>(bases[letter - 0xc0]);
  }
  if (letter >= 0xff01 && letter <= 0xff5e) {  // Full-width ASCII.
    letter -= 0xfee0;
  }
  const bool capital = (letter >= U'A' && letter <= U'Z') || (letter >= 0x410 && letter < 0x430);
  return capital ? letter + 0x20 : letter;
}

}  // namespace

std::string tidy(std::string_view text) {
  std::string result;
  bool after_blank = false;
  while (!text.empty()) {
    const std::size_t blank = blank_length(text);
    if (blank == 0) {
      if (after_blank && !result.empty()) {
        result += ' ';
      }
      result += text.front();
    }
    after_blank = blank > 0;
    text.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  return result;
}

std::u32string skeleton(std::string_view text) {
  std::u32string letters;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    const int leading_ones = std::countl_one(byte);
    if (leading_ones != 1 || letters.empty()) {
      letters += char32_t{0};
    }
    letters.back() = (letters.back() << 6U) | (byte & (0x7fU >> leading_ones));
  }
  std::erase_if(letters, [](char32_t letter) {
    const bool combining_accent = letter >= 0x300 && letter < 0x370;
    return combining_accent || letter == U' ';
  });
  std::ranges::transform(letters, letters.begin(), plain_letter);
  if (letters.ends_with(U'.')) {
    letters.pop_back();
  }
  return letters;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  double sign = 1;
  for (const std::string_view prefix : {"+", "-", "\u2212"}) {
    if (text.starts_with(prefix)) {
      sign = prefix == "+" ? 1 : -1;
      text.remove_prefix(prefix.size());
      break;
    }
  }
  if (text.empty() || (!is_digit(text.front()) && text.front() != decimal_mark)) {
    return std::nullopt;
  }
  std::string digits(text);
  remove_grouping(digits, decimal_mark);
  if (decimal_mark == ',') {
    if (digits.find('.') != std::string::npos) {
      return std::nullopt;
    }
    std::ranges::replace(digits, ',', '.');
  }
  double number = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, number);
  if (parsed.ec != std::errc{} || parsed.ptr != end) {
    return std::nullopt;
  }
  return number == 0 ? 0 : sign * number;
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_number(text, '.');
  return number ? number : parse_number(text, ',');
}

bool is_whole(double number) { return std::abs(number) < 0x1p53 && number == std::floor(number); }

}  // namespace primejump
