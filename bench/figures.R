# The rows of the printed table.

amount <- function(value, unit) {
  if (is.na(value)) {
    return("not reached")
  }
  trimws(paste(format(signif(value, 3), big.mark = ",", scientific = FALSE), unit))
}

figure <- function(label, ours, peer, unit, ratio, target, met) {
  data.frame(
    Measure = label, primejump = amount(ours, unit), Peer = amount(peer, unit),
    Ratio = if (is.na(ratio)) "" else amount(ratio, ""), Target = target,
    Met = if (isTRUE(met)) "yes" else "NO"
  )
}

# Times, of which ours must be shorter by a factor.
time_figure <- function(label, ours, peer, factor, unit = "s") {
  scale <- c(s = 1, ms = 1e3, us = 1e6)[[unit]]
  ratio <- peer / ours
  figure(label, ours * scale, peer * scale, unit, ratio, paste(">=", factor), ratio >= factor)
}

rate_figure <- function(label, ours, peer, factor) {
  figure(label, ours, peer, "/s", ours / peer, paste(">=", factor), ours / peer >= factor)
}

# As Markdown, which reads as well in a terminal as in the docs.
print_table <- function(rows) {
  columns <- lapply(names(rows), function(name) {
    cells <- format(c(name, rows[[name]]), justify = if (name == "Measure") "left" else "right")
    c(cells[1], strrep("-", nchar(cells[1])), cells[-1])
  })
  writeLines(paste("|", do.call(paste, c(columns, sep = " | ")), "|"))
}
