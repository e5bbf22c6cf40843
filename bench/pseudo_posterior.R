# The pseudo-likelihood of binary graphs, computed apart from both programs so that it can judge
# them. `cells` is as read_cells() returns it.

# The Dirichlet-multinomial evidence of a variable given its neighbours, with 1/2 per cell.
node_score <- function(cells, node, neighbours) {
  stopifnot(length(neighbours) <= 53)
  configuration <- drop(cells$codes[, neighbours, drop = FALSE] %*% 2^(seq_along(neighbours) - 1))
  ones <- cells$counts * cells$codes[, node]
  counts <- rowsum(cbind(cells$counts - ones, ones), match(configuration, configuration))
  sum(lgamma(counts + 0.5) - lgamma(0.5)) - sum(lgamma(rowSums(counts) + 1))
}

# A function from a symmetric logical matrix to its score, which remembers the nodes it has scored.
graph_scorer <- function(cells) {
  known <- new.env()
  function(graph) {
    sum(vapply(seq_len(ncol(graph)), function(node) {
      neighbours <- which(graph[, node])
      key <- paste(c(node, neighbours), collapse = " ")
      if (is.null(known[[key]])) {
        assign(key, node_score(cells, node, neighbours), envir = known)
      }
      known[[key]]
    }, 0))
  }
}

# The sum over all graphs of the product of the nodes' weights. Nodes are summed out in turn, which
# leaves an array over the edges that join those done to the rest: 2^16 numbers at 8 nodes.
total_weight <- function(weights) {
  nodes <- seq_along(weights)
  partial <- 1
  ends <- integer()
  for (node in nodes) {
    if (node > 1) {
      partial <- aperm(array(partial, rep(2, length(ends))), order(ends == node))
    }
    partial <- matrix(partial, ncol = 2^(node - 1)) %*% matrix(weights[[node]], 2^(node - 1))
    ends <- c(ends[ends != node], nodes[nodes > node])
  }
  drop(partial)
}

# Exact under the uniform prior, in the order of upper.tri(). Feasible up to about 9 variables.
edge_probabilities <- function(cells) {
  nodes <- seq_len(ncol(cells$codes))
  subsets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), length(nodes) - 1)))
  weights <- lapply(nodes, function(node) {
    scores <- apply(subsets, 1, function(chosen) node_score(cells, node, nodes[-node][chosen]))
    exp(scores - max(scores))
  })
  pairs <- which(upper.tri(diag(length(nodes))), arr.ind = TRUE)
  with_edge <- apply(pairs, 1, function(pair) {
    weights[[pair[2]]] <- weights[[pair[2]]] * subsets[, pair[1]]
    total_weight(weights)
  })
  with_edge / total_weight(weights)
}
