#include <primejump/table/read_table.hpp>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include <primejump/error.hpp>

namespace primejump {

Table read_table(const std::filesystem::path& file, const ReadOptions& options) {
  std::ifstream stream(file);
  std::vector<std::vector<std::string>> fields;
  for (std::string line; std::getline(stream, line);) {
    std::istringstream row(line);
    std::size_t column = 0;
    for (std::string field; std::getline(row, field, options.separator.value_or(',')); ++column) {
      fields.resize(std::max(fields.size(), column + 1));
      fields[column].push_back(field);
    }
  }
  if (fields.empty()) {
    throw InputError(file.string() + ": cannot read a table from this file.");
  }
  Reading reading{.file = file.string(), .rows_read = std::ssize(fields[0]) - 1};
  std::vector<double> counts(fields[0].size() - 1, 1.0);
  std::vector<Variable> variables;
  std::vector<std::vector<Table::Level>> columns;
  for (auto& values : fields) {
    const std::string name = values.front();
    values.erase(values.begin());
    if (name == options.count.value_or("count")) {
      reading.count_column = name;
      counts.clear();
      for (const auto& value : values) {
        counts.push_back(std::stod(value));
      }
      continue;
    }
    const std::set<std::string> distinct(values.begin(), values.end());
    const std::vector<std::string> levels(distinct.begin(), distinct.end());
    if (levels.size() > 1) {
      variables.push_back({name, levels});
      columns.emplace_back();
      for (const auto& value : values) {
        columns.back().push_back(std::ranges::lower_bound(levels, value) - levels.begin());
      }
    }
  }
  return {std::move(variables), std::move(columns), std::move(counts), std::move(reading)};
}

}  // namespace primejump
