# The sections on the conjugate score. Each takes the data directory and returns rows of figures.

figures <- new.env()
sys.source("bench/figures.R", figures)
peers <- new.env()
sys.source("bench/peers.R", peers)
programs <- new.env()
sys.source("bench/programs.R", programs)

spaces <- c("decomposable", "graphical", "hierarchical")
long_run_steps <- 5e6

default_run <- function(data_directory) {
  file <- peers$shipped_file("czech")
  cells <- peers$read_cells(file)
  seeds <- 1:3
  peer <- median(sapply(seeds, function(seed) peers$bdgraph(cells, 50000, seed)$cpu))
  do.call(rbind, lapply(spaces, function(space) {
    ours <- median(sapply(seeds, function(seed) {
      run <- programs$run(file, space = space, seed = seed, threads = NULL)
      if (run$result$converged) run$cpu else NA
    }))
    label <- paste0("Default run, czech, ", space, " (birth-death)")
    figures$time_figure(label, ours, peer, 1)
  }))
}

steps <- function(data_directory) {
  iterations <- 200000
  do.call(rbind, lapply(c("czech", "rochdale"), function(name) {
    cells <- peers$read_cells(peers$shipped_file(name))
    # BDgraph has no rjmcmc for "dgm-binary".
    peer <- iterations / peers$bdgraph(cells, iterations, method = "dgm", algorithm = "rjmcmc")$cpu
    do.call(rbind, lapply(spaces, function(space) {
      ours <- programs$rate(data_directory, paste0("steps/", name, "_", space))
      label <- paste0("Steps, ", name, ", ", space, " (rjmcmc)")
      figures$rate_figure(label, ours, peer, if (space == "decomposable") 60 else 30)
    }))
  }))
}

unseen_score <- function(data_directory) {
  prior <- posterior <- read.csv(peers$shipped_file("czech"))
  prior$count <- 1 / nrow(prior)
  posterior$count <- posterior$count + prior$count
  terms <- chartr(",[]", "*()", gsub("][", "]+[", programs$czech_models(), fixed = TRUE))
  formulas <- lapply(terms, reformulate, response = "count")
  # The quasi-Poisson fit is the Poisson one, without a warning for every fractional count.
  peer <- peers$cpu_seconds(for (formula in formulas) {
    glm(formula, quasipoisson, prior)
    glm(formula, quasipoisson, posterior)
  }) / length(formulas)
  ours <- 1 / programs$rate(data_directory, "score_czech")
  figures$time_figure("Score of an unseen model, czech (two glm fits)", ours, peer, 300, "us")
}

all_pairs <- function(data_directory) {
  cells <- peers$read_cells(file.path(data_directory, "nltcs.csv"))
  table <- array(0, rep(2, ncol(cells$codes)))
  table[cells$codes + 1] <- cells$counts
  pairs <- combn(ncol(cells$codes), 2, simplify = FALSE)
  # Its default of 20 cycles stops short of its default tolerance.
  peer <- peers$cpu_seconds(loglin(table, pairs, iter = 1000, print = FALSE))
  ours <- 1 / programs$rate(data_directory, "score_nltcs_pairs")
  figures$time_figure("Score of all pairs, nltcs (loglin)", ours, peer, 500, "ms")
}

rochdale_run <- function(steps, threads, ...) {
  programs$run(peers$shipped_file("rochdale"), sampler = "collapsed", steps = steps,
               threads = threads, ...)
}

threads <- function(data_directory) {
  two <- rochdale_run(long_run_steps, 2)$wall
  one <- rochdale_run(long_run_steps, 1)$wall
  figures$time_figure("Wall time on two threads, rochdale (one thread)", two, one, 1.7)
}

memory <- function(data_directory) {
  long <- rochdale_run(long_run_steps, 2, memory = 32)$megabytes
  short <- rochdale_run(long_run_steps / 10, 2, memory = 32)$megabytes
  figures$figure("Peak memory, rochdale (a tenth of the steps)", long, short, "MB", long / short,
                 "<= 1.1", long / short <= 1.1)
}
