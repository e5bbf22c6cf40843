#pragma once

#include <string>

#include <primejump/search/result.hpp>

namespace primejump {

class Document;

// Each does nothing, or gives only a heading, for a result without a sensitivity.

[[nodiscard]] std::string sensitivity_summary(const Result& result);
[[nodiscard]] std::string sensitivity_csv(const Result& result);
void add_sensitivity(Document& document, const Result& result);

}  // namespace primejump
