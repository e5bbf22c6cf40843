#include <primejump/graphs/conditional.hpp>

#include <algorithm>
#include <utility>

#include <primejump/graphs/model.hpp>

namespace primejump {
namespace {

/// Lists the structure, and every way of adding some of the terms, which come smaller ones first.
bool list_extensions(const Structure& structure, std::span<const VariableSet> terms,
                     std::size_t limit, std::vector<Structure>& found) {
  found.push_back(structure);
  for (std::size_t next = 0; next < terms.size() && found.size() <= limit; ++next) {
    const VariableSet& term = terms[next];
    if (std::all_of(term.begin(), VariableSet::end(),
                    [&](int variable) { return is_within(term.without(variable), structure); })) {
      Structure larger = structure;
      larger.push_back(term);
      list_extensions(maximal_sets(std::move(larger)), terms.subspan(next + 1), limit, found);
    }
  }
  return found.size() <= limit;
}

class HiddenSetSearch {
 public:
  HiddenSetSearch(std::span<const VariableSet> conditioning_sets, std::size_t limit)
      : sets_(conditioning_sets), limit_(limit) {}

  std::vector<VariableSet> run(int most_variables) && {
    for (int size = 1; size <= std::min<std::ptrdiff_t>(most_variables, std::ssize(sets_));
         ++size) {
      const auto smaller = std::ssize(found_);
      extend({}, {}, size);
      std::sort(found_.begin() + smaller, found_.end());
    }
    return std::move(found_);
  }

 private:
  // Branches on the first set that still sees the term. Barring the earlier branches' variables
  // yields each result once.
  void extend(const VariableSet& term, VariableSet barred, int size) {
    const auto seeing =
        std::ranges::find_if(sets_, [&](const VariableSet& set) { return !set.intersects(term); });
    if (seeing == sets_.end() || term.size() == size) {
      if (seeing == sets_.end() && term.size() == size) {
        found_.push_back(term);
      }
      return;
    }
    for (const int variable : *seeing - barred) {
      if (const VariableSet larger = term.with(variable);
          found_.size() < limit_ && needs_all(larger)) {
        extend(larger, barred, size);
      }
      barred.insert(variable);
    }
  }

  /// Whether each member alone hides the term from some set.
  [[nodiscard]] bool needs_all(const VariableSet& term) const {
    VariableSet needed;
    for (const VariableSet& set : sets_) {
      if (set.count_shared(term) == 1) {
        needed |= set & term;
      }
    }
    return needed == term;
  }

  std::span<const VariableSet> sets_;
  std::size_t limit_;
  std::vector<VariableSet> found_;
};

}  // namespace

bool is_within(const VariableSet& term, std::span<const VariableSet> generators) {
  return term.empty() || std::ranges::any_of(generators, [&](const VariableSet& generator) {
           return term.is_subset_of(generator);
         });
}

Structure conditional_structure(std::span<const VariableSet> generators, const VariableSet& given) {
  Structure rests(generators.size());
  std::ranges::transform(generators, rests.begin(),
                         [&](const VariableSet& generator) { return generator - given; });
  return maximal_sets(std::move(rests));
}

GeneratorRoles generator_roles(std::span<const VariableSet> generators, const VariableSet& given) {
  GeneratorRoles roles;
  for (const VariableSet& generator : generators) {
    if (!generator.intersects(given)) {
      roles.settled.push_back(generator);
    }
  }
  for (const VariableSet& generator : generators) {
    if (generator.intersects(given)) {
      (is_within(generator - given, roles.settled) ? roles.disappearing : roles.remaining)
          .push_back(generator);
    }
  }
  return roles;
}

std::optional<std::vector<Structure>> stratum_structures(std::span<const VariableSet> generators,
                                                         const VariableSet& given,
                                                         std::size_t limit) {
  const Structure settled = maximal_sets(generator_roles(generators, given).settled);
  std::vector<VariableSet> optional = terms_of(conditional_structure(generators, given));
  std::erase_if(optional, [&](const VariableSet& term) { return is_within(term, settled); });
  std::vector<Structure> structures;
  // Each optional term gives a structure of its own.
  if (optional.size() >= limit || !list_extensions(settled, optional, limit, structures)) {
    return std::nullopt;
  }
  std::ranges::sort(structures);
  return structures;
}

Structure combine_structures(std::span<const Structure> structures) {
  Structure all;
  for (const Structure& structure : structures) {
    all.insert(all.end(), structure.begin(), structure.end());
  }
  return maximal_sets(std::move(all));
}

bool is_visible(const VariableSet& term, std::span<const VariableSet> conditioning_sets) {
  return std::ranges::any_of(conditioning_sets,
                             [&](const VariableSet& set) { return !set.intersects(term); });
}

bool is_recoverable(std::span<const VariableSet> generators,
                    std::span<const VariableSet> conditioning_sets) {
  return std::ranges::all_of(generators, [&](const VariableSet& generator) {
    return is_visible(generator, conditioning_sets);
  });
}

std::vector<VariableSet> minimal_hidden_sets(std::span<const VariableSet> conditioning_sets,
                                             int most_variables, std::size_t limit) {
  return HiddenSetSearch(conditioning_sets, limit).run(most_variables);
}

}  // namespace primejump
