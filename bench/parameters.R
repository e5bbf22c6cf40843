# The section on drawing parameters. It takes the data directory and returns a row of figures.

figures <- new.env()
sys.source("bench/figures.R", figures)
peers <- new.env()
sys.source("bench/peers.R", peers)
programs <- new.env()
sys.source("bench/programs.R", programs)

sweeps <- function(data_directory) {
  table <- xtabs(count ~ ., read.csv(peers$shipped_file("czech")))
  pairs <- combn(length(dim(table)), 2, simplify = FALSE)
  fits <- 5000
  peer <- fits / peers$cpu_seconds(for (fit in seq_len(fits)) loglin(table, pairs, print = FALSE))
  ours <- programs$rate(data_directory, "sweeps_czech_pairs")
  figures$rate_figure("Bayesian IPF sweeps, czech, all pairs (loglin fits)", ours, peer, 100)
}
