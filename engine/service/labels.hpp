#pragma once

#include <span>
#include <string>

#include <primejump/service/value.hpp>

namespace primejump::service {

/// Gives a document's records the text that a data frame is read by: `model` beside generators,
/// `term` beside variables, `label` beside their levels, and for edges `from` and `to`.
void add_labels(Map& document, std::span<const std::string> names);

}  // namespace primejump::service
