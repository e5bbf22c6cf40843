#include "service/tables.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "parameters/parameter_report.hpp"
#include "table/records.hpp"

namespace primejump::service {

Records read_numbers(std::string_view csv) {
  Record header;
  RecordReader(csv, ',').next(header);
  std::vector<Numbers> columns(header.fields.size());
  Records records;
  const char* const end = csv.data() + csv.size();
  const char* next = header.written.data() + header.written.size() + 1;
  for (; next < end; ++records.row_count) {
    for (Numbers& column : columns) {
      double number = std::numeric_limits<double>::quiet_NaN();
      // Nearly all of the fields are indicators.
      if (end - next > 1 && next[1] == ',' && (*next == '0' || *next == '1')) {
        number = *next - '0';
        next += 2;
      } else if (next < end) {
        next = std::from_chars(next, end, number).ptr + 1;
      }
      column.values.push_back(number);
    }
  }
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::string& name = records.columns.keys.emplace_back(header.fields[index].text());
    columns[index].are_whole =
        name != "lp__" && name != ".log_weight" &&
        std::ranges::all_of(columns[index].values, [](double number) {
          return std::abs(number) < 0x1p31 && number == static_cast<int>(number);
        });
    records.columns.values.emplace_back(std::move(columns[index]));
  }
  return records;
}

Records parameter_draws(const ParameterTable& table, bool is_averaged) {
  Records records{.row_count = table.draws.size()};
  const auto add = [&](std::string name, bool are_whole, const auto& value_at) {
    Numbers column{.values = std::vector<double>(records.row_count), .are_whole = are_whole};
    for (std::size_t row = 0; row < records.row_count; ++row) {
      column.values[row] = static_cast<double>(value_at(row));
    }
    records.columns.keys.push_back(std::move(name));
    records.columns.values.emplace_back(std::move(column));
  };
  add(".chain", true, [](std::size_t) { return 1; });
  for (const char* name : {".iteration", ".draw"}) {
    add(name, true, [](std::size_t row) { return row + 1; });
  }
  for (std::size_t column = 0; column < table.drawn.size(); ++column) {
    const Contrast& parameter = table.parameters[table.drawn[column]];
    add(fmt::format("theta[{}]",
                    cell_label(table.variables, parameter.variables, parameter.levels)),
        false, [&](std::size_t row) { return table.draws[row].values[column]; });
  }
  if (is_averaged) {
    add("model_draw", true, [&](std::size_t row) { return table.draws[row].model_draw + 1; });
    add(".log_weight", false, [&](std::size_t row) { return table.draws[row].log_weight; });
  }
  return records;
}

// Systematic resampling, which changes nothing where the weights are equal.
Codes resample(Records& draws) {
  Codes rows(draws.row_count);
  std::iota(rows.begin(), rows.end(), 0);
  const Value* weighted = draws.columns.find(".log_weight");
  if (weighted == nullptr) {
    return rows;
  }
  const auto& chains = std::get<Numbers>(*draws.columns.find(".chain")).values;
  for (std::size_t first = 0; first < rows.size();) {
    const auto length = static_cast<std::size_t>(std::ranges::count(chains, chains[first]));
    const auto logs = std::span(std::get<Numbers>(*weighted).values).subspan(first, length);
    const double highest = std::ranges::max(logs);
    std::vector<double> sums(length);
    std::transform_inclusive_scan(logs.begin(), logs.end(), sums.begin(), std::plus(),
                                  [&](double log) { return std::exp(log - highest); });
    for (std::size_t place = 0; place < length; ++place) {
      const double point =
          (static_cast<double>(place) + 0.5) / static_cast<double>(length) * sums.back();
      rows[first + place] = static_cast<std::int32_t>(
          first + (std::lower_bound(sums.begin(), sums.end() - 1, point) - sums.begin()));
    }
    first += length;
  }
  return rows;
}

}  // namespace primejump::service
