#include "numerics/log_rising.hpp"

#include <cmath>
#include <cstddef>

#include <primejump/samplers/log_math.hpp>

#include "numerics/stirling.hpp"

namespace primejump {
namespace {

constexpr std::size_t table_size = 256;
constexpr std::size_t most_tables = 1024;

}  // namespace

double LogRising::sum(double log_shape, std::span<const double> counts) {
  if (tables_.size() > most_tables) {
    tables_.clear();
  }
  const double shape = std::exp(log_shape);
  // Entry 0, which no count uses, holds -log Gamma(shape).
  std::vector<double>& table = tables_[log_shape];
  if (table.empty()) {
    table = {log_shape - log_gamma(shape + 1), log_shape};
    while (table.size() < table_size) {
      table.push_back(table.back() + std::log(shape + static_cast<double>(table.size() - 1)));
    }
  }
  double total = 0;
  for (const double count : counts) {
    const double value = shape + count;
    if (count >= table_size) {
      total += table.front() + ((value - 0.5) * std::log(value)) - value + half_log_two_pi +
               stirling_error(value);
    } else if (const auto whole = static_cast<int>(count); whole == count) {
      total += table[whole];
    } else {
      total += table.front() + log_gamma(value);
    }
  }
  return total;
}

}  // namespace primejump
