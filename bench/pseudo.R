# The section on pseudo-likelihood. BDgraph gets a fixed number of iterations, and primejump is
# timed to the error or the score that they reach.

figures <- new.env()
sys.source("bench/figures.R", figures)
peers <- new.env()
sys.source("bench/peers.R", peers)
programs <- new.env()
sys.source("bench/programs.R", programs)
posterior <- new.env()
sys.source("bench/pseudo_posterior.R", posterior)

speed_factor <- 50
small_iterations <- 50000
wide_iterations <- c(nltcs = 1000, plants = 300, audio = 100)

run_pseudo <- function(file, ...) programs$run(file, score = "pseudo", sampler = "collapsed", ...)

# A symmetric matrix in which each term gives its value to all its pairs.
pair_matrix <- function(cells, terms, values) {
  names <- colnames(cells$codes)
  pairs <- matrix(0, length(names), length(names), dimnames = list(names, names))
  for (index in seq_along(terms)) {
    pairs[unlist(terms[[index]]), unlist(terms[[index]])] <- values[[index]]
  }
  diag(pairs) <- 0
  pairs
}

upper <- function(pairs) pairs[upper.tri(pairs)]

our_edges <- function(cells, run) {
  edges <- run$result$edges
  upper(pair_matrix(cells, lapply(edges, `[[`, "variables"), lapply(edges, `[[`, "probability")))
}

mean_cpu <- function(runs) mean(sapply(runs, `[[`, "cpu"))

same_error <- function(name) {
  file <- peers$shipped_file(name)
  cells <- peers$read_cells(file)
  exact <- posterior$edge_probabilities(cells)
  # Over edges and seeds: the error of one run is mostly luck.
  rms_error <- function(estimates) sqrt(mean((estimates - exact)^2))
  seeds <- 1:4
  peer <- lapply(seeds, function(seed) {
    peers$bdgraph(cells, small_iterations, seed, burnin = small_iterations / 4)
  })
  peer_edges <- sapply(peer, function(run) upper(run$fit$p_links))

  ours <- NA
  for (steps in round(1000 * sqrt(2)^(0:24))) {
    runs <- lapply(seeds, function(seed) run_pseudo(file, steps = steps, seed = seed))
    if (rms_error(sapply(runs, our_edges, cells = cells)) <= rms_error(peer_edges)) {
      ours <- mean_cpu(runs)
      break
    }
    if (mean_cpu(runs) > mean_cpu(peer) / 2) break
  }

  our_worst <- max(abs(our_edges(cells, run_pseudo(file)) - exact))
  rbind(
    figures$figure(paste0("Pseudo, ", name, ", worst edge error (birth-death)"), our_worst,
                   max(abs(rowMeans(peer_edges) - exact)), "", NA, "<= 0.015", our_worst <= 0.015),
    figures$time_figure(
      sprintf("Pseudo, %s, to RMS edge error %.2g (birth-death)", name, rms_error(peer_edges)),
      ours, mean_cpu(peer), speed_factor
    )
  )
}

# The best score that BDgraph visits, and its CPU time to get there.
peer_best <- function(cells, iterations, score) {
  # Its default, stated so that a shorter run follows the same path.
  jump <- floor(ncol(cells$codes) / 10)
  run <- function(length) peers$bdgraph(cells, length, burnin = 0, jump = jump, save = TRUE)
  whole <- run(iterations)
  last <- whole$fit$last_graph == 1
  visited <- vapply(strsplit(whole$fit$sample_graphs, ""), function(edges) {
    graph <- upper.tri(last)
    graph[graph] <- edges == "1"
    score(graph | t(graph))
  }, 0)
  path <- c(visited[whole$fit$all_graphs], score(last))
  moves <- which.max(path) - 1
  list(score = max(path),
       cpu = if (moves == length(path) - 1) whole$cpu else run(moves * jump)$cpu)
}

same_score <- function(name, data_directory) {
  file <- file.path(data_directory, paste0(name, ".csv"))
  cells <- peers$read_cells(file)
  score <- posterior$graph_scorer(cells)
  peer <- peer_best(cells, wide_iterations[[name]], score)

  result <- run_pseudo(file, seconds = 3)$result
  best <- result$models[[1]]
  graph <- pair_matrix(cells, best$generators, rep(1, length(best$generators))) == 1
  if (abs(score(graph) - best$log_evidence) > 1e-3) {
    stop("on ", name, ", primejump gives ", best$log_evidence, " to a graph that scores ",
         score(graph), call. = FALSE)
  }
  reached <- Find(function(step) step$log_evidence >= peer$score - 1e-3, result$timing$improvements)
  figures$time_figure(sprintf("Pseudo, %s, to score %.1f (birth-death)", name, peer$score),
                      if (is.null(reached)) NA else reached$seconds, peer$cpu, speed_factor)
}

compare <- function(data_directory) {
  do.call(rbind, c(lapply(c("czech", "rochdale"), same_error),
                   lapply(names(wide_iterations), same_score, data_directory)))
}
