# The commands. Each is one call to the engine.

call_engine <- function(command, request, progress = FALSE) {
  shown <- FALSE
  on.exit(if (shown) message("\r", strrep(" ", 60), "\r", appendLF = FALSE))
  watch <- function(state) {
    if (is.function(progress)) {
      return(!isFALSE(progress(state)))
    }
    if (isTRUE(progress) && state$seconds_elapsed > 1) {
      shown <<- TRUE
      line <- sprintf("%s, about %.0f s left", state$stage, ceiling(state$seconds_left))
      message("\r", formatC(line, width = -60), appendLF = FALSE)
    }
    TRUE
  }
  reply <- .Call(call_service, command, request, watch)
  if (is.character(reply)) {
    input_error(reply)
  }
  for (note in reply$notes) {
    message("Note: ", note)
  }
  for (text in reply$warnings) {
    warning(warningCondition(text, class = "primejump_warning", call = NULL))
  }
  reply
}

# The fields of the command's JSON, then the draws. What only the methods need is an attribute.
as_result <- function(reply, class, request = NULL) {
  extras <- intersect(c("draws", "parameter_draws", "directory"), names(reply))
  result <- reply$result
  result[extras] <- reply[extras]
  result$seed <- as.numeric(reply$seed)
  kept <- reply[setdiff(names(reply), c("result", extras))]
  structure(result, engine = c(kept, list(request = request)), class = c(class, "primejump_result"))
}

primejump <- function(x, ..., config = NULL, threads = NULL, overwrite = FALSE,
                      progress = interactive()) {
  request <- as_request(x, list(...), config, threads)
  reply <- call_engine("run", c(request, overwrite = isTRUE(overwrite)), progress)
  as_result(reply, "primejump", request)
}

inspect_data <- function(x, ..., config = NULL) {
  as_result(call_engine("inspect", as_request(x, list(...), config, NULL)), "primejump_data")
}

score_models <- function(x, models, ..., config = NULL, threads = NULL) {
  request <- c(as_request(x, list(...), config, threads), list(models = as_models(models)))
  as_result(call_engine("score", request), "primejump_scores")
}

fit_model <- function(x, model, ..., margins = NULL, config = NULL, threads = NULL,
                      overwrite = FALSE) {
  request <- c(as_request(x, list(...), config, threads), list(models = as_models(model)))
  options <- list(margins = as_setting(margins), overwrite = isTRUE(overwrite))
  as_result(call_engine("fit", c(request, options)), "primejump_fit", request)
}

conditional_structures <- function(x, ..., config = NULL, threads = NULL, overwrite = FALSE,
                                   progress = interactive()) {
  request <- c(as_request(x, list(...), config, threads), overwrite = isTRUE(overwrite))
  as_result(call_engine("conditional", request, progress), "primejump_conditional")
}

describe_prior <- function(x, model = NULL, ..., config = NULL, threads = NULL, overwrite = FALSE) {
  request <- as_request(x, list(...), config, threads)
  options <- list(models = as_models(model), overwrite = isTRUE(overwrite))
  as_result(call_engine("prior", c(request, options)), "primejump_prior")
}

predict.primejump <- function(object, newdata = NULL, target = NULL, given = NULL, ...) {
  chkDots(...)
  engine <- attr(object, "engine")
  if (is_counts(newdata)) {
    newdata <- counts_frame(newdata)
    counts <- object$data$count_column
    # The engine knows the counts of new rows by the name that they had in the data.
    last <- length(newdata)
    if (is.null(counts)) newdata[[last]] <- NULL else names(newdata)[last] <- counts
  }
  options <- list(rows = if (!is.null(newdata)) as_source(newdata), posterior = engine$posterior,
                  targets = as_setting(target, "target"), given = as_setting(given, "given"))
  result <- call_engine("predict", c(engine$request, options))$result
  rows <- result$rows
  if (is.data.frame(newdata) && .row_names_info(newdata) > 0) {
    row.names(rows) <- row.names(newdata)
  }
  structure(rows, log_score = unlist(result$log_score))
}

predict.primejump_fit <- predict.primejump

report <- function(x, file = tempfile("primejump", fileext = ".html"), browse = interactive()) {
  page <- attr(x, "engine")$report
  if (is.null(page)) {
    input_error("only primejump() and conditional_structures() give a report.")
  }
  writeBin(charToRaw(page), file)
  if (browse) {
    utils::browseURL(file)
  }
  invisible(file)
}
