#include <primejump/parameters/impute.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "parameters/hidden_draws.hpp"
#include "parameters/mixture.hpp"
#include "parameters/row_model.hpp"
#include "population/seen_cells.hpp"
#include "supervisor.hpp"
#include "table/patterns.hpp"
#include "text.hpp"

namespace primejump {
namespace {

constexpr int most_imputations = 1000;
// Past the streams of the search's own imputations.
constexpr std::uint64_t first_stream = 1ULL << 62U;

/// Fills rows under one distribution, a variable at a time.
class RowFiller {
 public:
  RowFiller(RowDistribution distribution, std::span<const int> levels, Random random)
      : distribution_(std::move(distribution)), levels_(levels), random_(std::move(random)) {}

  void fill(std::size_t row, std::vector<Table::Level> levels, double cases, Imputation& filled) {
    VariableSet unknown;
    for (int variable = 0; variable < std::ssize(levels); ++variable) {
      if (levels[variable] == NewRows::blank) {
        unknown.insert(variable);
      }
    }
    if (unknown.empty()) {
      filled.rows.push_back(row);
      filled.counts.push_back(cases);
      filled.levels.push_back(std::move(levels));
      return;
    }
    const int next = unknown.front();
    RowModel& model = models_.try_emplace(next, distribution_, levels_).first->second;
    const std::span<const double> logs = model.answer(levels, unknown, {next});
    for (const auto& [level, count] : share_out(cases, logs)) {
      levels[next] = static_cast<Table::Level>(level);
      fill(row, levels, count, filled);
    }
  }

 private:
  std::map<int, double> share_out(double cases, std::span<const double> logs) {
    CellChoice choice{.cases = cases, .cells = std::vector<int>(logs.size())};
    std::iota(choice.cells.begin(), choice.cells.end(), 0);
    std::map<int, double> counts;
    choice.scatter(logs, random_, [&](int level, double count) { counts[level] += count; });
    return counts;
  }

  RowDistribution distribution_;
  std::span<const int> levels_;
  Random random_;
  // A model keeps the plans for one target.
  std::map<int, RowModel> models_;
};

std::vector<std::size_t> rows_with_blanks(const Table& table, const NewRows& rows) {
  const BarredCells barred(table.holes(), table.variables());
  std::vector<std::size_t> found;
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    const std::vector<Table::Level> levels = row_of(rows.columns, row);
    const double cases = rows.counts[row];
    if (cases == 0 || std::ranges::count(levels, NewRows::blank) == 0) {
      continue;
    }
    const RowLevels level_of = [&](int variable) { return levels[variable]; };
    if (cases < 0 || cases > Table::max_total || cases != std::floor(cases) ||
        barred.contain(level_of)) {
      throw InputError(fmt::format(
          "row {} cannot be filled: it needs a whole count, and a cell in which cases can be seen.",
          row + 1));
    }
    found.push_back(row);
  }
  return found;
}

/// Equally weighted draws, as far apart in the chains as they can be.
std::vector<HiddenDraw> resample(std::span<const HiddenDraw> draws, int count) {
  if (count > std::ssize(draws)) {
    throw InputError(fmt::format(
        "the search kept {}, and each imputation needs its own. Ask for fewer, or raise "
        "search.memory or the length of the search.",
        counted(static_cast<double>(draws.size()), "draw")));
  }
  double total = 0;
  std::ranges::for_each(draws, [&](const HiddenDraw& draw) { total += draw.weight; });
  std::vector<HiddenDraw> chosen;
  double reached = 0;
  for (const HiddenDraw& draw : draws) {
    reached += draw.weight / total * count;
    while (static_cast<double>(chosen.size()) + 0.5 < reached) {
      chosen.push_back({.snapshot = draw.snapshot, .chain = draw.chain});
    }
  }
  return chosen;
}

}  // namespace

void check_imputations(const Analysis& analysis, int count) {
  if (!analysis.table().holes().has_gaps()) {
    throw InputError(
        "no case of the table has a missing value to fill. Check data.missing_codes, and leave "
        "data.missing at integrate.");
  }
  if (count < 1 || count > most_imputations) {
    throw InputError(fmt::format("{} imputations are out of range. Ask for 1 to {}; 20 is usual.",
                                 count, with_commas(most_imputations)));
  }
  analysis.check();
}

RowFile read_own_rows(const Analysis& analysis) {
  // A spreadsheet's empty rows are not cases.
  return read_new_rows(analysis, analysis.config().data_file, {}, analysis.table().variable_names(),
                       EmptyRows::skip);
}

std::optional<std::vector<Imputation>> impute(const Analysis& analysis, const Result& result,
                                              const NewRows& rows, int count,
                                              const std::stop_token& stop) {
  check_imputations(analysis, count);
  const Table& table = analysis.table();
  check(analysis, {.given = VariableSet::first(table.variable_count()),
                   .columns = rows.columns,
                   .counts = rows.counts});
  if (stop.stop_requested()) {
    return std::nullopt;
  }
  const std::vector<std::size_t> gappy = rows_with_blanks(table, rows);
  const std::vector<HiddenDraw> chosen = resample(hidden_draws_of(analysis, result), count);
  const SearchOptions& search = analysis.config().search;
  const Baselines unmoved(seen_table(table), {});
  std::vector<Imputation> imputations(chosen.size());
  Supervisor(search.threads, std::nullopt, 1, {}).run([&] {
    tbb::parallel_for(std::size_t{0}, chosen.size(), [&](std::size_t index) {
      Random random(search.seed, Purpose::imputation, first_stream + index);
      const ParameterDraws draws =
          draw_hidden_parameters(analysis, result, {&chosen[index], 1}, unmoved,
                                 {.draws = 1, .budget = 1e5, .seed = random(), .stop = stop});
      if (stop.stop_requested()) {
        return;
      }
      RowFiller filler(distribution_of(draws, draws.draws.front()), *draws.levels,
                       std::move(random));
      for (auto row = gappy.begin(); row != gappy.end() && !stop.stop_requested(); ++row) {
        filler.fill(*row, row_of(rows.columns, *row), rows.counts[*row], imputations[index]);
      }
    });
  });
  return stop.stop_requested() ? std::nullopt : std::optional(std::move(imputations));
}

}  // namespace primejump
