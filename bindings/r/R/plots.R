# Plots, in base graphics.

ink <- "#1f5f8b"

plot.primejump <- function(x, type = c("graph", "inclusion", "models", "effects", "trace"),
                           top = 20, ...) {
  old <- graphics::par(c("mai", "xpd"))
  on.exit(graphics::par(old))
  switch(match.arg(type),
         graph = plot_graph(x),
         inclusion = plot_inclusion(x),
         models = plot_models(x, top),
         effects = plot_effects(x, top),
         trace = plot_trace(x))
  graphics::title(...)
  invisible(x)
}

plot.primejump_fit <- function(x, top = 20, ...) {
  old <- graphics::par("mai")
  on.exit(graphics::par(mai = old))
  plot_effects(x, top)
  graphics::title(...)
  invisible(x)
}

# The margin, in inches, that these labels need.
room_for <- function(labels, cex = 1) {
  min(max(graphics::strwidth(labels, "inches", cex = cex)) + 0.3, 0.55 * min(graphics::par("fin")))
}

label_size <- function(count) min(1, max(0.35, 25 / count))

plot_graph <- function(x) {
  names <- x$data$variables$name
  edges <- edges_of(x)
  edges <- edges[edges$probability > 0.1, ]
  angle <- pi / 2 - 2 * pi * (seq_along(names) - 1) / length(names)
  from <- angle[match(edges$from, names)]
  to <- angle[match(edges$to, names)]
  present <- edges$probability >= 0.9
  size <- label_size(length(names))
  graphics::par(mai = c(0.5, 0.1, 0.6, 0.1), xpd = NA)
  graphics::plot.new()
  reach <- 1 + 2.5 * room_for(names, size) / min(graphics::par("pin"))
  graphics::plot.window(c(-reach, reach), c(-1.2, 1.2), asp = 1)
  graphics::segments(cos(from), sin(from), cos(to), sin(to), lwd = 3 * size * edges$probability,
                     col = ifelse(present, ink, "grey55"), lty = ifelse(present, 1, 2))
  graphics::points(cos(angle), sin(angle), pch = 21, bg = "white", cex = 1.6 * size)
  for (index in seq_along(names)) {
    across <- cos(angle[index])
    up <- sin(angle[index])
    # Many labels fit only as spokes.
    spoke <- length(names) > 16
    graphics::text(1.07 * across, 1.07 * up, names[index], cex = size,
                   srt = if (spoke) atan(up / across) * 180 / pi else 0,
                   adj = if (spoke) c(across < 0, 0.5) else (1 - c(across, up)) / 2)
  }
  graphics::legend("bottom", c("present (0.9 or more)", "undecided (0.1 to 0.9)"), lty = 1:2,
                   lwd = 2, col = c(ink, "grey55"), horiz = TRUE, bty = "n", cex = 0.8,
                   inset = -0.08)
}

plot_inclusion <- function(x) {
  names <- x$data$variables$name
  edges <- edges_of(x)
  places <- seq_along(names)
  ends <- cbind(match(edges$from, names), match(edges$to, names))
  probability <- matrix(NA_real_, length(names), length(names))
  probability[rbind(ends, ends[, 2:1])] <- edges$probability
  size <- label_size(length(names))
  graphics::par(mai = c(rep(room_for(names, size), 2), 0.6, 0.3))
  graphics::image(places, places, probability[, rev(places)], zlim = c(0, 1), axes = FALSE,
                  col = grDevices::colorRampPalette(c("grey97", ink))(64), xlab = "", ylab = "")
  graphics::axis(1, places, names, las = 2, tick = FALSE, cex.axis = size)
  graphics::axis(2, places, rev(names), las = 2, tick = FALSE, cex.axis = size)
  if (length(names) <= 12) {
    shown <- which(!is.na(probability))
    graphics::text(row(probability)[shown], rev(places)[col(probability)[shown]],
                   sprintf("%.2f", probability[shown]), cex = 0.8,
                   col = ifelse(probability[shown] > 0.55, "white", "black"))
  }
}

plot_models <- function(x, top) {
  probability <- utils::head(x$models$probability, top)
  graphics::barplot(probability, names.arg = seq_along(probability), col = ink, border = NA,
                    xlab = "Rank of the model", ylab = "Posterior probability", las = 1)
}

plot_effects <- function(x, top) {
  ratios <- parameters_of(x, "odds_ratios")
  clarity <- abs(ratios$log_mean) / ratios$log_sd
  ratios <- ratios[rev(utils::head(order(-clarity), top)), ]
  places <- seq_len(nrow(ratios))
  graphics::par(mai = c(0.9, room_for(ratios$label, 0.8), 0.6, 0.3))
  # An empty cell can leave an interval that would dwarf the others.
  limits <- range(1, ratios$median, pmax(ratios$lower, 1e-3), pmin(ratios$upper, 1e3))
  graphics::plot(ratios$median, places, log = "x", xlim = limits,
                 pch = 19, col = ink, yaxt = "n", ylab = "", xlab = "Odds ratio, with 95% interval")
  graphics::abline(v = 1, col = "grey55", lty = 2)
  graphics::segments(ratios$lower, places, ratios$upper, col = ink, lwd = 2)
  graphics::axis(2, places, ratios$label, las = 2, tick = FALSE, cex.axis = 0.8)
}

plot_trace <- function(x) {
  draws <- x[["draws"]]
  chains <- split(draws$lp__, draws$.chain)
  colours <- grDevices::hcl.colors(length(chains), "Dark 3", alpha = 0.6)
  graphics::plot(range(draws$.iteration), range(draws$lp__), type = "n", xlab = "Draw",
                 ylab = "Log posterior")
  for (chain in seq_along(chains)) {
    graphics::lines(chains[[chain]], col = colours[chain])
  }
}
