# Printing, coefficients, and conversions to the objects of other packages.

print.primejump_result <- function(x, ...) {
  cat(attr(x, "engine")$summary)
  invisible(x)
}

summary.primejump <- function(object, ...) {
  strongest <- function(terms, names) {
    columns <- c(names, "probability", "probability_se", "prior", "log_bayes_factor", "rhat", "ess")
    if (length(terms) > 0) terms[order(-terms$probability), columns]
  }
  models <- c("probability", "probability_se", "log_evidence", "grade", "model")
  structure(list(description = attr(object, "engine")$description, verdict = object$verdict,
                 warnings = unlist(object$warnings), models = object$models[models],
                 edges = strongest(object[["edges"]], c("from", "to")),
                 terms = strongest(object[["terms"]], "term"), seed = object$seed),
            class = "summary.primejump")
}

short_headings <- c(probability_se = "se", log_bayes_factor = "log_BF")

print.summary.primejump <- function(x, rows = 15, digits = 3, ...) {
  cat(x$description, "\n", sep = "")
  writeLines(strwrap(c(x$verdict, x$warnings)))
  for (title in c("Models", "Edges", "Terms")) {
    records <- x[[tolower(title)]]
    if (NROW(records) > 0) {
      cat(sprintf("\n%s (%d of %d):\n", title, min(rows, nrow(records)), nrow(records)))
      shown <- lapply(utils::head(records, rows), function(column) {
        if (is.numeric(column)) round(column, digits) else column
      })
      shown <- Filter(function(column) !all(is.na(column)), shown)
      renamed <- names(shown) %in% names(short_headings)
      names(shown)[renamed] <- short_headings[names(shown)[renamed]]
      columns <- Map(function(name, column) {
        format(c(name, format(column, digits = 15)),
               justify = if (is.numeric(column)) "right" else "left")
      }, names(shown), shown)
      writeLines(trimws(do.call(paste, c("", unname(columns), sep = "  ")), "right"))
    }
  }
  cat(sprintf("\nSeed: %.0f\n", x$seed))
  invisible(x)
}

parameters_of <- function(x, field = "parameters") {
  if (!is.data.frame(x[[field]])) {
    input_error("this result has no ", gsub("_", " ", field), ". A search gives them with the ",
                "conjugate score, unless parameters.draws is 0 or a warning says why not.")
  }
  x[[field]]
}

coef.primejump <- function(object, ...) {
  parameters <- parameters_of(object)
  stats::setNames(parameters$mean, parameters$label)
}

coef.primejump_fit <- coef.primejump

draws_of <- function(x, what, weighted = TRUE) {
  field <- c(models = "draws", parameters = "parameter_draws")[[match.arg(what, draw_kinds)]]
  draws <- parameters_of(x, field)
  if (weighted) draws else draws[attr(x, "engine")[[paste0("resampled_", field)]] + 1, ]
}

draw_kinds <- c("models", "parameters")

as_mcmc_list <- function(draws) {
  values <- as.matrix(draws[!startsWith(names(draws), ".")], rownames.force = FALSE)
  chains <- split(seq_len(nrow(draws)), draws$.chain)
  coda::mcmc.list(lapply(unname(chains), function(rows) coda::mcmc(values[rows, , drop = FALSE])))
}

# nolint start: object_name_linter. The generics belong to suggested packages.
as_draws_df.primejump <- function(x, what = "models", ...) posterior::as_draws_df(draws_of(x, what))
as_draws_df.primejump_fit <- function(x, ...) as_draws_df.primejump(x, "parameters")
as_draws.primejump <- as_draws_df.primejump
as_draws.primejump_fit <- as_draws_df.primejump_fit

as.mcmc.list.primejump <- function(x, what = "models", ...) {
  as_mcmc_list(draws_of(x, what, weighted = FALSE))
}
as.mcmc.list.primejump_fit <- function(x, ...) as.mcmc.list.primejump(x, "parameters")
as.mcmc.primejump <- function(x, ...) coda::mcmc(as.matrix(as.mcmc.list.primejump(x, ...)))
as.mcmc.primejump_fit <- function(x, ...) as.mcmc.primejump(x, "parameters")

as.igraph.primejump <- function(x, threshold = 0.5, ...) {
  edges <- edges_of(x)
  edges <- edges[edges$probability >= threshold,
                 c("from", "to", "probability", "probability_se", "log_bayes_factor")]
  # By number, since igraph would take a variable called NA for a missing one.
  names <- x$data$variables$name
  graph <- igraph::make_empty_graph(length(names), directed = FALSE)
  graph <- igraph::set_vertex_attr(graph, "name", value = names)
  igraph::add_edges(graph, rbind(match(edges$from, names), match(edges$to, names)),
                    attr = as.list(edges[-(1:2)]))
}
# nolint end

edges_of <- function(x) {
  if (!is.data.frame(x[["edges"]])) {
    input_error("a table of one variable has no edges.")
  }
  x[["edges"]]
}
