# The tables as the peers take them, and the peers' clock.

shipped_file <- function(name) file.path("configs/data", paste0(name, ".csv"))

# A binary table as a 0/1 matrix of its occupied cells and their counts. Constant columns are left
# out, as primejump leaves them out.
read_cells <- function(file) {
  rows <- read.csv(file, check.names = FALSE)
  counts <- if ("count" %in% names(rows)) rows$count else rep(1, nrow(rows))
  codes <- sapply(rows[names(rows) != "count"], function(column) as.integer(factor(column)) - 1L)
  codes <- codes[counts > 0, apply(codes, 2, max) > 0]
  stopifnot(all(codes <= 1))
  keys <- do.call(paste0, as.data.frame(codes))
  list(
    codes = codes[!duplicated(keys), ],
    counts = as.vector(rowsum(counts[counts > 0], keys, reorder = FALSE))
  )
}

cpu_seconds <- function(expression) {
  time <- system.time(expression)
  time[["user.self"]] + time[["sys.self"]]
}

# BDgraph is given the cells ready counted, so its time is that of its chain alone.
bdgraph <- function(cells, iterations, seed = 1, method = "dgm-binary", ...) {
  sampler <- BDgraph::bdgraph.mpl
  data <- cbind(cells$codes, cells$counts)
  set.seed(seed)
  cpu <- cpu_seconds(fit <- sampler(
    data, method = method, transfer = FALSE, iter = iterations, g.prior = 0.5, cores = 1,
    verbose = FALSE, ...
  ))
  list(cpu = cpu, fit = fit)
}
