#include <primejump/graphs/canonical.hpp>

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <numeric>

#include <nausparse.h>

#include "generator_index.hpp"

namespace primejump {
namespace {

using AdjacencyLists = std::vector<SmallVector<int>>;

// A sparse graph in nauty's layout, in storage that nauty has no need to grow.
class NautyGraph {
 public:
  explicit NautyGraph(const AdjacencyLists& lists) {
    for (const auto& list : lists) {
      starts_.push_back(ends_.size());
      degrees_.push_back(static_cast<int>(list.size()));
      ends_.insert(ends_.end(), list.begin(), list.end());
    }
  }

  sparsegraph view() {
    sparsegraph view{};
    view.nv = static_cast<int>(starts_.size());
    view.nde = ends_.size();
    view.v = starts_.data();
    view.vlen = starts_.size();
    view.d = degrees_.data();
    view.dlen = degrees_.size();
    view.e = ends_.data();
    view.elen = ends_.size();
    return view;
  }

 private:
  SmallVector<std::size_t> starts_;
  SmallVector<int> degrees_;
  SmallVector<int> ends_;
};

// The vertices in canonical order. Each run of equal colours keeps its place.
std::vector<int> canonical_order(const AdjacencyLists& lists, std::span<const int> colours) {
  std::vector<int> order(lists.size());
  std::iota(order.begin(), order.end(), 0);
  // Zero ends a cell of the partition. The vertices that have no colour make the last cell.
  SmallVector<int> cell_continues(lists.size(), 1);
  for (std::size_t vertex = 0; vertex < colours.size(); ++vertex) {
    if (vertex + 1 == colours.size() || colours[vertex] != colours[vertex + 1]) {
      cell_continues[vertex] = 0;
    }
  }
  cell_continues.back() = 0;

  NautyGraph input(lists);
  NautyGraph output = input;
  sparsegraph input_view = input.view();
  sparsegraph output_view = output.view();
  SmallVector<int> orbits(lists.size());
  DEFAULTOPTIONS_SPARSEGRAPH(options);
  options.getcanon = TRUE;
  options.defaultptn = FALSE;
  statsblk statistics;

#if !HAVE_TLS
  // This build of nauty shares its work space between threads.
  static std::mutex nauty_mutex;
  const std::scoped_lock lock(nauty_mutex);
#endif
  sparsenauty(&input_view, order.data(), cell_continues.data(), orbits.data(), &options,
              &statistics, &output_view);
  // Work space that is kept would leak when the thread ends.
  nauty_freedyn();
  nautil_freedyn();
  nausparse_freedyn();
  return order;
}

// A pair is an edge. Any other generator is a further vertex, joined to its variables.
AdjacencyLists incidence_graph(std::span<const VariableSet> generators, int variable_count) {
  AdjacencyLists lists(variable_count);
  const auto join = [&](int first, int second) {
    lists[first].push_back(second);
    lists[second].push_back(first);
  };
  for (const VariableSet& generator : generators) {
    if (generator.size() == 2) {
      join(generator.front(), generator.back());
      continue;
    }
    lists.emplace_back();
    for (const int variable : generator) {
      join(variable, static_cast<int>(lists.size()) - 1);
    }
  }
  return lists;
}

// The generators, sorted and each once, with order[i] renamed to i.
std::vector<VariableSet> renumber(std::span<const VariableSet> generators,
                                  std::span<const int> order) {
  SmallVector<int> new_number(variable_bound(generators));
  int next = 0;
  for (const int variable : order) {
    new_number[variable] = next++;
  }
  std::vector<VariableSet> result;
  result.reserve(generators.size());
  for (const VariableSet& generator : generators) {
    VariableSet& renamed = result.emplace_back();
    for (const int variable : generator) {
      renamed.insert(new_number[variable]);
    }
  }
  std::ranges::sort(result);
  result.erase(std::ranges::unique(result).begin(), result.end());
  return result;
}

}  // namespace

CanonicalForm canonical_form(std::span<const VariableSet> generators,
                             std::span<const int> colours) {
  const VariableSet used = union_of(generators);
  if (used.empty()) {
    return {};
  }
  std::vector<int> by_colour(used.begin(), VariableSet::end());
  std::ranges::sort(by_colour, {}, [&](int variable) { return colours[variable]; });
  CanonicalForm form{by_colour, renumber(generators, by_colour)};
  for (int& entry : form.colours) {
    entry = colours[entry];
  }
  const auto order = canonical_order(incidence_graph(form.generators, used.size()), form.colours);
  form.generators = renumber(form.generators, std::span(order).first(by_colour.size()));
  return form;
}

}  // namespace primejump
