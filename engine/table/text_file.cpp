#include "table/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <memory>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <fmt/core.h>

#include <primejump/error.hpp>

#include "table/messages.hpp"
#include "table/records.hpp"

namespace primejump {
namespace {

constexpr std::size_t chunk_bytes = 1U << 16U;

struct Decoded {
  /// Everything before the first fault.
  std::string text;
  bool complete = false;
};

// iconv lets through NUL and, in glibc, code points past U+10FFFF.
std::size_t first_non_text(const std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == 0 || byte > 0xf4 ||
        (byte == 0xf4 && static_cast<unsigned char>(text[at + 1]) > 0x8f)) {
      return at;
    }
  }
  return text.size();
}

Decoded decode(std::string bytes, const std::string& encoding) {
  // To iconv, no name means the locale's, and a suffix such as //IGNORE may skip bytes.
  const bool named = !encoding.empty() && encoding.find('/') == std::string::npos;
  iconv_t opened = named ? iconv_open("UTF-8", encoding.c_str()) : nullptr;
  if (!named || reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw SettingError("data.encoding",
                       fmt::format("{} is not a known encoding. Common ones are UTF-8, "
                                   "windows-1252 and UTF-16.",
                                   in_quotes(encoding)));
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                    iconv_close);
  Decoded decoded;
  decoded.text.reserve(bytes.size());
  std::string chunk(chunk_bytes, '\0');
  char* input = bytes.data();
  std::size_t input_left = bytes.size();
  for (bool more = true; more;) {
    char* output = chunk.data();
    std::size_t output_left = chunk.size();
    const std::size_t status = iconv(converter.get(), &input, &input_left, &output, &output_left);
    more = status == SIZE_MAX && errno == E2BIG;
    decoded.text.append(chunk.data(), output);
  }
  const std::size_t end = first_non_text(decoded.text);
  decoded.complete = input_left == 0 && end == decoded.text.size();
  decoded.text.resize(end);
  return decoded;
}

std::string printable_name(const std::filesystem::path& path) {
  std::string name = path.string();
  if (!decode(name, "UTF-8").complete) {
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte > '~'; }, '?');
  }
  return name;
}

void refuse_binary_formats(std::string_view bytes, const std::string& name) {
  struct Format {
    std::string_view signature;
    std::string_view advice;
  };
  constexpr std::string_view spreadsheet =
      "a spreadsheet or an archive. Open it, and use File > Save As with the type CSV UTF-8";
  constexpr std::string_view spss = "an SPSS file. In SPSS, use File > Export > CSV Data";
  constexpr std::array<Format, 7> formats{{
      {"PK\x03\x04", spreadsheet},
      {"\xd0\xcf\x11\xe0", spreadsheet},
      {"$FL2", spss},
      {"$FL3", spss},
      {"<stata_dta>", "a Stata file. In Stata, use export delimited"},
      {"PAR1\x15", "a Parquet file. Load it, and write it as CSV"},
      {"\x1f\x8b", "a gzip or R data file. Unpack it, or load it in R and use write.csv"},
  }};
  for (const Format& format : formats) {
    if (bytes.starts_with(format.signature)) {
      stop(name, fmt::format("this is not a text table but {}.", format.advice));
    }
  }
}

std::string read_bytes(const std::filesystem::path& path, const std::string& name) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size > max_file_bytes) {
      stop(name, fmt::format("the file is larger than the limit of {} GB. Leave out unused "
                             "columns, or write one row per cell with a count.",
                             max_file_bytes / 1'000'000'000));
    }
  };
  std::string bytes;
  std::error_code no_size;  // A pipe has none.
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
    check_size(size);
    bytes.reserve(size);
  }
  std::ifstream stream(path, std::ios::binary);
  std::string chunk(chunk_bytes, '\0');
  while (stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    check_size(bytes.size() + stream.gcount());
    bytes.append(chunk, 0, stream.gcount());
  }
  if (!stream.eof()) {
    const std::string reason = std::generic_category().message(errno);
    stop(name, fmt::format("cannot read the file ({}). Check the path in data.file.", reason));
  }
  return bytes;
}

}  // namespace

TextFile read_text_file(const std::filesystem::path& path, const std::string& encoding) {
  std::string name = printable_name(path);
  std::string bytes = read_bytes(path, name);
  refuse_binary_formats(bytes, name);
  Decoded decoded = decode(std::move(bytes), encoding);
  if (!decoded.complete) {
    const std::string_view text = decoded.text;
    const std::string_view before = text.substr(text.find_last_of("\r\n") + 1);
    stop(name, 1 + count_line_ends(text),
         fmt::format("the bytes {} are not {} text. Save the file as CSV UTF-8, or set "
                     "data.encoding: usually windows-1252 for Excel's plain CSV, and UTF-16 for "
                     "its Unicode Text.",
                     before.empty() ? "that start the line" : "after " + in_quotes(before),
                     encoding));
  }
  if (constexpr std::string_view mark = "\ufeff"; decoded.text.starts_with(mark)) {
    decoded.text.erase(0, mark.size());
  }
  return {.name = std::move(name), .text = std::move(decoded.text)};
}

}  // namespace primejump
