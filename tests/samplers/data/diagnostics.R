# Writes diagnostics.txt: what R's `posterior` says about the series that diagnostics_test.cpp
# generates in the same way. Run it in this folder.

# Autoregressive chains, one per column, driven by the generator that C++ calls minstd_rand.
autoregress <- function(chains, draws, memory, seed) {
  noise <- numeric(chains * draws)
  for (index in seq_along(noise)) {
    seed <- (seed * 48271) %% 2147483647
    noise[index] <- seed / 2147483647 - 0.5
  }
  apply(matrix(noise, draws), 2, stats::filter, filter = memory, method = "recursive")
}

shapes <- list(
  continuous = function(x) x,
  skewed = function(x) exp(4 * x) - 7000,
  shifted = function(x) x + (col(x) == 1),
  widened = function(x) x * col(x),
  tied = function(x) floor(4 * x),
  binary = function(x) 1 * (x > 0.1),
  rare = function(x) 1 * (x > 0.9),
  two_valued = function(x) ifelse(x > 0, -3.5, 2.25),
  stuck_binary = function(x) 1 * (x > 0 | col(x) == 1),
  stuck_continuous = function(x) ifelse(col(x) == 1, 0.1, x)
)

sizes <- rbind(
  data.frame(chains = 4, draws = 1000, memory = 0.7),
  data.frame(chains = 3, draws = 257, memory = 0.9),
  data.frame(chains = 1, draws = 601, memory = 0.8),
  data.frame(chains = 4, draws = 256, memory = -0.8),
  data.frame(chains = 2, draws = 5000, memory = 0.999),
  data.frame(chains = 4, draws = 15, memory = 0.5),
  data.frame(chains = 4, draws = 7, memory = 0.5)
)

cases <- merge(data.frame(shape = names(shapes)), sizes)
cases$seed <- 1000003 * seq_len(nrow(cases))
for (row in seq_len(nrow(cases))) {
  x <- with(cases[row, ], shapes[[shape]](autoregress(chains, draws, memory, seed)))
  cases[row, c("rhat", "ess", "mcse")] <- suppressWarnings(
    c(posterior::rhat(x), posterior::ess_bulk(x), posterior::mcse_mean(x))
  )
}
write.table(na.omit(cases), "diagnostics.txt", quote = FALSE, row.names = FALSE)
