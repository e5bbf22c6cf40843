#include <primejump/graphs/editable_graph.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace primejump {

EditableGraph::EditableGraph(Graph graph)
    : graph_(std::move(graph)), marks_(graph_.vertex_count()) {
  for (int vertex = 0; vertex < graph_.vertex_count(); ++vertex) {
    lists_.emplace_back(graph_.neighbours(vertex).begin(), VariableSet::end());
  }
}

void EditableGraph::list_common_neighbours(int first, int second, std::vector<int>& common) const {
  if (lists_[first].size() > lists_[second].size()) {
    std::swap(first, second);
  }
  for (const int vertex : lists_[first]) {
    if (has_edge(second, vertex)) {
      common.push_back(vertex);
    }
  }
}

void EditableGraph::flip_edge(int first, int second) {
  if (!labels_.empty() && !graph_.neighbours(first).intersects(graph_.neighbours(second))) {
    labels_.clear();
  }
  const bool removing = has_edge(first, second);
  graph_.flip_edge(first, second);
  for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
    std::vector<int>& list = lists_[from];
    if (removing) {
      *std::ranges::find(list, to) = list.back();
      list.pop_back();
    } else {
      list.push_back(to);
    }
  }
}

bool EditableGraph::joins_all_common(int vertex) const {
  return std::ranges::all_of(common_,
                             [&](int other) { return other == vertex || has_edge(vertex, other); });
}

// In a chordal graph, each vertex of a shortest such path is joined to every common neighbour.
bool EditableGraph::is_path_around_common(int first, int second) const {
  ++mark_;
  marks_[first] = mark_;
  std::ranges::for_each(common_, [&](int vertex) { marks_[vertex] = mark_; });
  pending_.assign(1, first);
  for (std::size_t next = 0; next < pending_.size(); ++next) {
    for (const int vertex : lists_[pending_[next]]) {
      if (std::exchange(marks_[vertex], mark_) != mark_ && joins_all_common(vertex)) {
        if (has_edge(vertex, second)) {
          return true;
        }
        pending_.push_back(vertex);
      }
    }
  }
  return false;
}

void EditableGraph::label_components() const {
  labels_.assign(lists_.size(), -1);
  for (int root = 0; root < graph_.vertex_count(); ++root) {
    if (labels_[root] >= 0) {
      continue;
    }
    labels_[root] = root;
    pending_.assign(1, root);
    for (std::size_t next = 0; next < pending_.size(); ++next) {
      for (const int vertex : lists_[pending_[next]]) {
        if (std::exchange(labels_[vertex], root) < 0) {
          pending_.push_back(vertex);
        }
      }
    }
  }
}

// Removal bares a four-cycle through any two common neighbours that are not joined. Addition
// closes a chordless cycle along any path that avoids the common neighbours.
bool EditableGraph::flip_keeps_chordal(int first, int second) const {
  common_.clear();
  list_common_neighbours(first, second, common_);
  if (has_edge(first, second)) {
    return std::ranges::all_of(common_, [&](int vertex) { return joins_all_common(vertex); });
  }
  if (!common_.empty()) {
    return lists_[first].size() < lists_[second].size() ? !is_path_around_common(first, second)
                                                        : !is_path_around_common(second, first);
  }
  if (labels_.empty()) {
    label_components();
  }
  return labels_[first] != labels_[second];
}

}  // namespace primejump
