#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace primejump {

/// A fault in what the user supplied. The message gives the place, the value and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An InputError in one setting. Its message is "<key>: <problem>"; the dotted key lets a front
/// end add where the setting was written.
class SettingError : public InputError {
 public:
  SettingError(std::string key, const std::string& problem)
      : InputError(key + ": " + problem), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// The sentence that ends a message about an unknown word: "Did you mean 'x'?" when a choice is
/// close to it, otherwise a short list of the choices.
[[nodiscard]] std::string suggestion(std::string_view word, std::span<const std::string> choices);

}  // namespace primejump
