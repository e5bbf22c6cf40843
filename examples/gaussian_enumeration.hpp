#pragma once

// The check of gaussian.cpp. It uses nothing from primejump, and no cliques or determinants: it
// writes each decomposable graph as a series of regressions, and predicts each case from those
// before it.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

using Matrix = std::vector<std::vector<double>>;

/// The variance is inverse gamma. Given that, the coefficients are independent with that variance.
inline double log_regression(const Matrix& data, int response, const std::vector<int>& parents,
                             double degrees) {
  const auto size = static_cast<int>(parents.size());
  std::vector<double> mean(size);
  Matrix covariance(size, std::vector<double>(size));
  for (int i = 0; i < size; ++i) {
    covariance[i][i] = 1;
  }
  double freedom = degrees + size;
  double squares = 1;
  double total = 0;
  for (const std::vector<double>& row : data) {
    std::vector<double> gain(size);
    double residual = row[response];
    double spread = 1;
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) {
        gain[i] += covariance[i][j] * row[parents[j]];
      }
      residual -= mean[i] * row[parents[i]];
      spread += gain[i] * row[parents[i]];
    }
    // Student's t.
    total += std::log(std::tgamma((freedom + 1) / 2) / std::tgamma(freedom / 2)) -
             (std::log(std::numbers::pi * squares * spread) / 2) -
             ((freedom + 1) / 2 * std::log1p(residual * residual / (squares * spread)));
    for (int i = 0; i < size; ++i) {
      mean[i] += gain[i] * residual / spread;
      for (int j = 0; j < size; ++j) {
        covariance[i][j] -= gain[i] * gain[j] / spread;
      }
    }
    squares += residual * residual / spread;
    freedom += 1;
  }
  return total;
}

/// A graph is a number with one bit for each pair.
inline bool are_joined(unsigned graph, int first, int second) {
  const int high = std::max(first, second);
  return first != second &&
         ((graph >> ((high * (high - 1) / 2) + std::min(first, second))) & 1) != 0;
}

/// Takes away, one by one, variables whose neighbours are all joined. That fails only for a graph
/// that is not decomposable.
inline std::optional<double> log_graph_evidence(const Matrix& data, unsigned graph,
                                                double degrees) {
  std::vector<int> left(data.front().size());
  std::iota(left.begin(), left.end(), 0);
  const auto neighbours_of = [&](int variable) {
    std::vector<int> neighbours = left;
    std::erase_if(neighbours, [&](int other) { return !are_joined(graph, variable, other); });
    return neighbours;
  };
  const auto is_simplicial = [&](int variable) {
    const std::vector<int> neighbours = neighbours_of(variable);
    return std::ranges::all_of(neighbours, [&](int first) {
      return std::ranges::all_of(neighbours, [&](int second) {
        return first == second || are_joined(graph, first, second);
      });
    });
  };
  double total = 0;
  while (!left.empty()) {
    const auto next = std::ranges::find_if(left, is_simplicial);
    if (next == left.end()) {
      return std::nullopt;
    }
    total += log_regression(data, *next, neighbours_of(*next), degrees);
    left.erase(next);
  }
  return total;
}

/// Under a flat prior on the decomposable graphs.
inline Matrix enumerate_edge_probabilities(const Matrix& data, double degrees) {
  const auto count = static_cast<int>(data.front().size());
  const double log_empty = log_graph_evidence(data, 0, degrees).value();
  std::vector<double> weights(1U << (count * (count - 1) / 2));
  for (unsigned graph = 0; graph < weights.size(); ++graph) {
    const std::optional<double> log_evidence = log_graph_evidence(data, graph, degrees);
    weights[graph] = log_evidence ? std::exp(*log_evidence - log_empty) : 0;
  }
  const double total = std::reduce(weights.begin(), weights.end());
  Matrix probabilities(count, std::vector<double>(count));
  for (unsigned graph = 0; graph < weights.size(); ++graph) {
    for (int first = 0; first < count; ++first) {
      for (int second = 0; second < count; ++second) {
        probabilities[first][second] +=
            are_joined(graph, first, second) ? weights[graph] / total : 0;
      }
    }
  }
  return probabilities;
}
