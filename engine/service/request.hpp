#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <primejump/io/analysis.hpp>
#include <primejump/io/output_files.hpp>
#include <primejump/service/value.hpp>
#include <primejump/table/make_table.hpp>

namespace primejump::service {

using Source = std::variant<std::filesystem::path, std::vector<Column>>;

// These throw InputError for a value of another kind. Null is an empty text or list.
[[nodiscard]] std::string text_of(const Value& value);
[[nodiscard]] Texts texts_of(const Value& value);
[[nodiscard]] Source source_of(Value value);

/// The part of a request that every command reads, and the rest of it.
struct Job {
  Analysis analysis;
  /// Set if the request's own settings name an output directory.
  std::optional<OutputFiles::Overwrite> saving;
  Source data;
  Map rest;
};

/// Reads the settings and the data. Throws InputError.
[[nodiscard]] Job open_job(Map request);

}  // namespace primejump::service
