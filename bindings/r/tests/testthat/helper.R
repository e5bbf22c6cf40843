czech_file <- system.file("extdata", "czech.csv", package = "primejump")
czech <- utils::read.csv(czech_file)
cases <- czech[rep(seq_len(nrow(czech)), czech$count), 1:6]
searched <- primejump(czech, sampler = "collapsed", seed = 7, threads = 2)

expect_refusal <- function(code, message) {
  testthat::expect_error(code, message, fixed = TRUE, class = "primejump_input_error")
}

# A search that goes on until it is stopped.
endless <- function(...) {
  primejump(czech, sampler = "collapsed", steps = 1e12, threads = 2, ...)
}
