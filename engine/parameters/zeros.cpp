#include "parameters/zeros.hpp"

#include <algorithm>
#include <cstddef>

#include <tbb/parallel_for.h>

#include "loglinear/identification.hpp"
#include "parameters/draws.hpp"
#include "table/patterns.hpp"

namespace primejump {
namespace {

// The closed forms are those of the parameters before they are combined, and so are of no use.
void reduce_family(ParameterDraws& draws, ParameterDraws::Family& family,
                   std::span<ParameterDraws::Draw* const> members) {
  Design design;
  design.assign(std::span(family.generators).first(family.generators.size() - draws.masks.size()),
                *draws.levels);
  const Identification identification(design, draws.support.get(), &*family.model);
  std::vector<std::size_t> places;
  places.reserve(design.parameter_count());
  for (const Design::Parameter& parameter : design.parameters()) {
    places.push_back(std::ranges::lower_bound(family.numbers, draws.design.find(parameter.key)) -
                     family.numbers.begin());
  }
  family.is_dropped.resize(places.size());
  for (const Identification::Dropped& dropped : identification.dropped()) {
    family.is_dropped[places[dropped.parameter]] = true;
  }
  family.means.assign(places.size(), 0);
  family.variances.assign(places.size(), 0);
  std::vector<double> values(places.size());
  for (ParameterDraws::Draw* draw : members) {
    std::ranges::transform(places, values.begin(),
                           [&](std::size_t place) { return draw->values[place]; });
    identification.reduce(values);
    for (std::size_t number = 0; number < places.size(); ++number) {
      draw->values[places[number]] = values[number];
    }
    draw->simulated = draw->values;
  }
}

}  // namespace

std::vector<Factor> log_masks(const Margins& margins, const VariableSet& variables) {
  std::vector<Factor> masks;
  for (const VariableSet& tie : margins.ties(variables)) {
    Factor& mask = masks.emplace_back(
        Factor{tie, std::vector<double>(static_cast<std::size_t>(margins.cell_count(tie)))});
    for (const int cell : margins.support->impossible_cells(tie)) {
      mask.values[cell] = log_impossible;
    }
  }
  return masks;
}

double possible_count(const Margins& margins, const VariableSet& variables) {
  return margins.support ? margins.support->cell_count(variables) : margins.cell_count(variables);
}

bool has_empty_possible_cell(const Margins& margins, const VariableSet& variables) {
  const auto occupied =
      std::ranges::count_if(margins.of(variables), [](double cell) { return cell > 0; });
  return static_cast<double>(occupied) < possible_count(margins, variables);
}

void keep_identified(ParameterDraws& draws) {
  if (!draws.support) {
    return;
  }
  std::vector<std::vector<ParameterDraws::Draw*>> members(draws.families.size());
  for (ParameterDraws::Draw& draw : draws.draws) {
    members[draw.family].push_back(&draw);
  }
  tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t family) {
    if (!members[family].empty()) {
      reduce_family(draws, draws.families[family], members[family]);
    }
  });
}

bool is_defined(const Contrast& odds_ratio, std::span<const CellPattern> impossible,
                std::span<const Variable> variables) {
  // A pattern bars those levels of the others if it matches any of the four cells.
  std::vector<CellPattern> barring;
  for (CellPattern pattern : impossible) {
    bool matches = true;
    for (std::size_t place = 0; const int variable : odds_ratio.variables) {
      const auto setting = pattern.extract(variable);
      matches = matches && (setting.empty() || setting.mapped() == 0 ||
                            setting.mapped() == odds_ratio.levels[place]);
      ++place;
    }
    if (matches && pattern.empty()) {
      return false;
    }
    if (matches) {
      barring.push_back(std::move(pattern));
    }
  }
  return !covers(barring, variables, [&](int variable) {
    const auto found = odds_ratio.conditional_on.find(variable);
    return found == odds_ratio.conditional_on.end() ? Holes::missing
                                                    : static_cast<Table::Level>(found->second);
  });
}

}  // namespace primejump
