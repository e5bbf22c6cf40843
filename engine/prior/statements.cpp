#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <primejump/error.hpp>

#include "prior/elicitation.hpp"

namespace primejump {
namespace {

bool is_met(const Elicited& elicited) { return worst_miss(elicited) <= 1e-5; }

std::string list_misses(const Elicited& closest) {
  std::vector<std::string> parts;
  for (const CheckedStatement& statement : closest.statements) {
    if (std::abs(statement.probability - statement.wanted) > worst_miss(closest) / 10) {
      parts.push_back(fmt::format("{} with probability {:.4f}, not {}", statement.text,
                                  statement.probability, statement.wanted));
    }
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

Elicited from_statements(std::span<const Statement> statements, std::optional<double> alpha,
                         const Table& data) {
  const std::vector<Belief> beliefs = find_beliefs(statements, data);
  // What the surest belief takes on its own.
  double needed = 0;
  for (const Belief& belief : beliefs) {
    needed = std::max(needed, elicit({belief}, data, std::nullopt).alpha);
  }
  Elicited elicited = elicit(beliefs, data, alpha, needed);
  if (is_met(elicited)) {
    elicited.alpha = alpha.value_or(elicited.alpha);
    return elicited;
  }
  const Elicited unbound = alpha ? elicit(beliefs, data, std::nullopt, needed) : elicited;
  if (is_met(unbound)) {
    throw SettingError(
        statements_key,
        fmt::format("no prior of weight {} was found that meets them: at best {}. One of weight "
                    "{:.4g} does. Leave prior.alpha out, and the statements will choose it.",
                    *alpha, list_misses(elicited), unbound.alpha));
  }
  throw SettingError(
      statements_key,
      fmt::format("no conjugate prior was found that meets them all, since {}. At best {}. Loosen "
                  "or drop one of these.",
                  unbound.alpha > most_elicited_alpha / 2
                      ? "it would have to weigh more than any prior may"
                      : "the same few prior counts set the centre, spread and shape of each",
                  list_misses(unbound)));
}

}  // namespace primejump
