#pragma once

#include <string_view>

#include <primejump/search/search.hpp>

#include "service/request.hpp"

namespace primejump::service {

using Command = Value (*)(Job& job, const Observer& observer);

/// Throws InputError for an unknown name.
[[nodiscard]] Command find_command(std::string_view name);

/// The part of a reply that every command gives.
[[nodiscard]] Map make_reply(const Job& job, std::string_view json, std::string summary,
                             Texts warnings = {});

/// The models of a search, in a form that predict_rows reads back.
[[nodiscard]] Map describe_posterior(const Analysis& analysis, const Result& result);

[[nodiscard]] Value predict_rows(Job& job, const Observer& observer);

}  // namespace primejump::service
