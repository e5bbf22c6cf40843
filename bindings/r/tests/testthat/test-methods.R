test_that("a search prints and plots", {
  expect_output(print(searched), "[smoke,phys]", fixed = TRUE)
  expect_output(print(summary(searched)), "Edges (15 of 15)", fixed = TRUE)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  for (type in c("graph", "inclusion", "models", "effects", "trace")) {
    expect_silent(plot(searched, type, main = type))
  }
})

test_that("the report is a page", {
  expect_match(readLines(report(searched, browse = FALSE), 1), "<!doctype html", ignore.case = TRUE)
})

test_that("the draws convert to posterior and coda", {
  skip_if_not_installed("posterior")
  skip_if_not_installed("coda")
  draws <- posterior::as_draws(searched)
  expect_equal(posterior::nchains(draws), 4)
  edge <- subset(searched$edges, from == "smoke" & to == "systol")
  expect_lt(abs(mean(draws$`edge[smoke,systol]`) - edge$probability), 0.05)
  chains <- coda::as.mcmc.list(searched)
  expect_equal(coda::nchain(chains), 4)
  expect_lt(abs(mean(as.matrix(chains)[, "edge[smoke,systol]"]) - edge$probability), 0.05)
  fit <- fit_model(czech, ~ smoke * phys, seed = 1)
  expect_lt(max(abs(colMeans(coda::as.mcmc(fit)) - coef(fit))), 0.02)
  expect_true("theta[smoke=1, phys=1]" %in%
                posterior::variables(posterior::as_draws(searched, "parameters")))
})

test_that("the graph converts to igraph", {
  skip_if_not_installed("igraph")
  graph <- igraph::as.igraph(searched)
  expect_equal(igraph::degree(graph),
               c(smoke = 2, mental = 2, phys = 2, systol = 1, protein = 3, family = 0))
})
