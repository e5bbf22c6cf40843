# R's data, models and settings, in the forms that the engine's service layer takes.

input_error <- function(...) {
  stop(errorCondition(paste0(...), class = "primejump_input_error", call = NULL))
}

as_text <- function(values) {
  text <- as.character(values)
  if (is.numeric(values)) {
    # as.character() keeps only 15 digits, and writes 100000 as 1e+05.
    whole <- which(values == round(values) & abs(values) < 2^53)
    text[whole] <- sprintf("%.0f", as.double(values[whole]) + 0)
  }
  enc2utf8(text)
}

as_column <- function(values, name) {
  if (!is.atomic(values) || NCOL(values) != 1) {
    input_error("the data: column '", name, "' is a list or a matrix. Give it one value a row, ",
                "or leave it out.")
  }
  name <- enc2utf8(name)
  if (is.numeric(values)) {
    return(list(name = name, numbers = as.double(values)))
  }
  labels <- if (is.factor(values)) levels(values) else unique(values)
  codes <- if (is.factor(values)) as.integer(values) else match(values, labels)
  labels <- as_text(labels)
  labels[is.na(labels)] <- ""
  list(name = name, codes = codes - 1L, labels = labels, labels_are_levels = is.factor(values))
}

is_counts <- function(x) {
  inherits(x, c("table", "ftable")) ||
    (is.array(x) && is.numeric(x) && (!is.matrix(x) || !is.null(names(dimnames(x)))))
}

# One row a cell, with the counts last.
counts_frame <- function(x) {
  x <- as.table(x)
  cells <- expand.grid(lapply(dim(x), seq_len), KEEP.OUT.ATTRS = FALSE)
  cells[] <- Map(function(codes, labels) structure(codes, levels = labels, class = "factor"),
                 cells, dimnames(provideDimnames(x)))
  named <- nzchar(names(dimnames(x)))
  names(cells)[which(named)] <- names(dimnames(x))[named]
  cells[[utils::tail(make.unique(c(names(cells), "Freq")), 1)]] <- as.double(x)
  cells
}

as_path <- function(path) enc2native(path.expand(path))

as_source <- function(x) {
  if (is.character(x) && length(x) == 1 && is.null(dim(x))) {
    # The result may be used from another working directory.
    return(if (file.exists(x)) file.path(normalizePath(dirname(x)), basename(x)) else as_path(x))
  }
  if (is.matrix(x)) {
    x <- as.data.frame(x)
  }
  if (!is.data.frame(x)) {
    input_error("expected a data frame, a table, a matrix or the path of a file, but found an ",
                "object of class '", class(x)[1], "'.")
  }
  unname(Map(as_column, x, names(x)))
}

as_models <- function(models) {
  if (inherits(models, "formula")) {
    # A left side names the counts, as for glm() and loglm().
    return(enc2utf8(deparse1(models[[length(models)]], backtick = TRUE)))
  }
  if (is.list(models)) {
    return(unlist(lapply(models, as_models), use.names = FALSE))
  }
  if (!is.null(models) && !is.character(models)) {
    input_error("a model is a formula such as ~ a * b + b * c, or text such as \"[a,b][b,c]\".")
  }
  if (!is.null(models)) enc2utf8(models)
}

# ~ a:b + c has the terms (a, b) and (c).
formula_terms <- function(expression) {
  if (is.call(expression) && as.character(expression[[1]])[1] %in% c("~", "+")) {
    return(do.call(c, lapply(as.list(expression)[-1], formula_terms)))
  }
  list(enc2utf8(all.vars(expression)))
}

formula_setting <- function(formula, name) {
  if (name %in% c("variables", "count", "of", "target", "given")) {
    return(enc2utf8(all.vars(formula)))
  }
  if (name == "start") as_models(formula) else formula_terms(formula)
}

list_setting <- function(values) {
  keys <- if (is.null(names(values))) character(length(values)) else enc2utf8(names(values))
  items <- unname(Map(as_setting, values, keys))
  if (any(nzchar(keys))) stats::setNames(items, keys) else items
}

as_setting <- function(value, key = "") {
  if (is.null(value)) {
    return(NULL)
  }
  if (inherits(value, "formula")) {
    return(formula_setting(value, sub(".*[.]", "", key)))
  }
  if (is.data.frame(value)) {
    return(lapply(seq_len(nrow(value)), function(row) {
      as_setting(Filter(Negate(is.na), as.list(value[row, , drop = FALSE])))
    }))
  }
  if (is.list(value) || !is.null(names(value))) {
    return(list_setting(value))
  }
  if (!is.atomic(value)) {
    input_error(key, ": a setting cannot be of class '", class(value)[1], "'.")
  }
  as_text(value)
}

# What every command needs. A result keeps it, for predict().
as_request <- function(x, settings, config, threads) {
  if (length(settings) > 0 && (is.null(names(settings)) || !all(nzchar(names(settings))))) {
    input_error("every setting needs a name, such as space = \"hierarchical\".")
  }
  if (is_counts(x)) {
    x <- counts_frame(x)
    settings <- c(settings, data.count = names(x)[length(x)])
  }
  list(data = as_source(x), settings = as_setting(settings),
       config = if (!is.null(config)) as_source(config), threads = as_setting(threads),
       default_seed = as_text(sample.int(.Machine$integer.max, 1)))
}
