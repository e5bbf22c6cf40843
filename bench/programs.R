# Runs the built programs.

bench_program <- "build/bin/primejump_bench"

# Standard output. Standard error is shown only if the program fails.
execute <- function(program, arguments) {
  log <- tempfile()
  output <- suppressWarnings(system2(program, shQuote(arguments), stdout = TRUE, stderr = log))
  if (!is.null(attr(output, "status"))) {
    stop(paste(c(paste(c(program, arguments), collapse = " "), readLines(log)), collapse = "\n"),
         call. = FALSE)
  }
  output
}

# One `primejump run`, from the start of the process to its end. The dots are `search` settings.
run <- function(file, ..., threads = 1) {
  directory <- tempfile()
  peak <- tempfile()
  on.exit(unlink(c(directory, peak), recursive = TRUE))
  settings <- vapply(list(...), format, "", scientific = FALSE)
  time <- system.time(execute("/usr/bin/time", c(
    "--format=%M", "--output", peak, "build/bin/primejump", "run", file, "--quiet",
    "--out", directory, "--set", "prior.models.inclusion_probability=0.5",
    if (!is.null(threads)) c("--threads", threads),
    rbind("--set", paste0("search.", names(settings), "=", settings))
  )))
  list(
    cpu = time[["user.child"]] + time[["sys.child"]], wall = time[["elapsed"]],
    megabytes = scan(peak, quiet = TRUE) / 1024,
    result = jsonlite::read_json(file.path(directory, "result.json"))
  )
}

# Items per CPU second in one Google Benchmark.
rate <- function(data_directory, name) {
  output <- execute(bench_program, c(
    data_directory, paste0("--benchmark_filter=^", name, "(/|$)"), "--benchmark_format=json"
  ))
  measured <- jsonlite::parse_json(paste(output, collapse = ""))$benchmarks[[1]]
  if (isTRUE(measured$error_occurred)) {
    stop(name, ": ", measured$error_message, call. = FALSE)
  }
  measured$items_per_second
}

czech_models <- function() execute(bench_program, "--czech-models")
