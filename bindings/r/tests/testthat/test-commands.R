test_that("a search gives the command line's result", {
  program <- Sys.getenv("PRIMEJUMP_PROGRAM")
  skip_if(program == "", "PRIMEJUMP_PROGRAM is not set")
  out <- tempfile()
  system2(program, c("run", shQuote(czech_file), "--set", "search.sampler=collapsed", "--set",
                     "search.seed=7", "--quiet", "--out", shQuote(out)), stdout = FALSE)
  saved <- function(name) utils::read.csv(file.path(out, name), check.names = FALSE)
  expect_equal(searched$models$model, saved("models.csv")$model)
  expect_equal(searched$models$probability, saved("models.csv")$probability, tolerance = 1e-14)
  expect_equal(searched$edges$probability, saved("edges.csv")$probability, tolerance = 1e-14)
  expect_equal(unname(coef(searched)), saved("parameters.csv")$mean, tolerance = 1e-14)
  expect_equal(searched$draws, saved("draws.csv"), tolerance = 1e-14)
})

test_that("set.seed() decides the seed, unless one is given", {
  draws <- function(seed, ...) {
    set.seed(seed)
    primejump(HairEyeColor, sampler = "collapsed", ...)$draws
  }
  expect_identical(draws(1), draws(1))
  expect_false(identical(draws(1), draws(2)))
  expect_identical(draws(1, search.seed = 5), draws(2, search = list(seed = 5)))
})

test_that("a fit has the deviance of loglin()", {
  fit <- fit_model(HairEyeColor, ~ .^2, margins = ~Sex)
  reference <- stats::loglin(HairEyeColor, list(1:2, 2:3, c(1, 3)), eps = 1e-9, iter = 100,
                             print = FALSE)
  expect_equal(c(fit$fit$deviance, fit$fit$df), c(reference$lrt, reference$df), tolerance = 1e-6)
  expect_true("Hair=Blond, Eye=Blue" %in% names(coef(fit)))
})

test_that("predictions have the closed form of a saturated model", {
  counts <- margin.table(HairEyeColor, 1:2)
  rows <- data.frame(Hair = rownames(counts), row.names = letters[1:4])
  predicted <- predict(fit_model(counts, ~ Hair * Eye), rows, ~Eye)
  expect_equal(as.matrix(predicted[1:4]), unclass(prop.table(counts + 1 / 16, 1)),
               ignore_attr = TRUE)
  expect_equal(row.names(predicted), letters[1:4])
})

test_that("a saved result still predicts", {
  file <- tempfile()
  saveRDS(searched, file)
  predicted <- predict(readRDS(file))
  expect_equal(sum(predicted$probability), 1)
  expect_equal(attr(predicted, "log_score")[["cases"]], 1841)
})

test_that("a search with missing values predicts as the command line does", {
  program <- Sys.getenv("PRIMEJUMP_PROGRAM")
  skip_if(program == "", "PRIMEJUMP_PROGRAM is not set")
  gappy <- cases[1:3]
  gappy$smoke[seq(1, 1841, 9)] <- NA
  file <- tempfile(fileext = ".csv")
  utils::write.csv(gappy, file, row.names = FALSE)
  printed <- system2(program, c("predict", file, "--rows", file, "--target", "smoke", "--quiet"),
                     stdout = TRUE, stderr = FALSE)
  expect_equal(predict(primejump(gappy, seed = 1), target = ~smoke)[[1]],
               utils::read.csv(text = printed)[[4]], tolerance = 1e-14)
})

test_that("a population is estimated from its lists", {
  lists <- data.frame(expand.grid(a = 0:1, b = 0:1, c = 0:1)[-1, ], count = 100)
  size <- primejump(lists, unobserved = c(a = 0, b = 0, c = 0), seed = 1)$population
  expect_true(size$lower < 800 && 800 < size$upper)
})

test_that("conditional structures and the prior are reachable", {
  found <- conditional_structures(czech, sets = ~ family + systol:mental, seed = 1)
  expect_equal(found$conditioning_sets$term[1:2], c("[family]", "[mental,systol]"))
  expect_output(print(found), "family")
  expect_equal(describe_prior(czech, ~ smoke * phys, alpha = 16)$prior$alpha, 16)
})

test_that("a progress function can stop a search, and so can its error", {
  result <- suppressWarnings(endless(progress = function(state) FALSE))
  expect_equal(result$stop_reason, "interrupted")
  expect_error(endless(progress = function(state) stop("enough")), "enough")
})

test_that("an interrupt stops a search", {
  sent <- FALSE
  interrupt_once <- function(state) {
    if (!sent) system(sprintf("(sleep 0.2; kill -INT %d)", Sys.getpid()), wait = FALSE)
    sent <<- TRUE
  }
  expect_equal(tryCatch(endless(progress = interrupt_once), interrupt = function(e) "interrupted"),
               "interrupted")
})
