# Usage, from the top of the repository: Rscript bench/compare.R DATA_DIR [SECTION...]
# Runs the sections and prints one table. scripts/bench builds the programs first.

conjugate <- new.env()
sys.source("bench/conjugate.R", conjugate)
parameters <- new.env()
sys.source("bench/parameters.R", parameters)
pseudo <- new.env()
sys.source("bench/pseudo.R", pseudo)
figures <- new.env()
sys.source("bench/figures.R", figures)

sections <- list(
  run = conjugate$default_run, steps = conjugate$steps, score = conjugate$unseen_score,
  nltcs = conjugate$all_pairs, threads = conjugate$threads, memory = conjugate$memory,
  sweeps = parameters$sweeps, pseudo = pseudo$compare
)
needed_tables <- list(nltcs = "nltcs", pseudo = names(pseudo$wide_iterations))

refuse <- function(...) {
  message("error: ", ...)
  quit(status = 2)
}

arguments <- commandArgs(trailingOnly = TRUE)
data_directory <- arguments[1]
chosen <- if (length(arguments) > 1) unique(arguments[-1]) else names(sections)
for (name in setdiff(chosen, names(sections))) {
  refuse("there is no section '", name, "'. The sections are ", toString(names(sections)), ".")
}
for (name in unlist(needed_tables[chosen])) {
  if (!file.exists(file.path(data_directory, paste0(name, ".csv")))) {
    refuse(data_directory, " has no ", name, ".csv. See bench/README.md.")
  }
}

rows <- lapply(chosen, function(name) {
  message("Measuring ", name)
  sections[[name]](data_directory)
})
figures$print_table(do.call(rbind, rows))
