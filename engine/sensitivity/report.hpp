#pragma once

#include <string>
#include <vector>

#include <primejump/search/result.hpp>

namespace primejump {

class Document;

/// The terms that cross one half or move by 0.05 or more, the most sensitive first.
[[nodiscard]] std::vector<const Sensitivity::Term*> most_sensitive(const Sensitivity& sensitivity);

// Each does nothing, or gives only a heading, for a result without a sensitivity.

[[nodiscard]] std::string sensitivity_summary(const Result& result);
[[nodiscard]] std::string sensitivity_csv(const Result& result);
void add_sensitivity(Document& document, const Result& result);

}  // namespace primejump
