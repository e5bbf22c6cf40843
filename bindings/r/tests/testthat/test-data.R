test_that("cells, cases, tables and files are one table", {
  evidence <- function(x) score_models(x, ~ smoke * phys + mental * phys)$models$log_evidence
  counts <- xtabs(count ~ ., czech)
  forms <- list(czech_file, cases, as.matrix(cases), counts, ftable(counts), unclass(counts),
                table(cases), as.data.frame(counts), as.data.frame(lapply(cases, as.logical)),
                as.data.frame(lapply(cases, as.character)))
  for (form in forms) {
    expect_equal(evidence(form), evidence(czech))
  }
})

test_that("a factor keeps its order and unused levels, and NA is missing", {
  frame <- data.frame(a = factor(c("y", "x", NA, "x", "y"), c("z", "y", "x")),
                      b = c("NA", "u", "u", NA, "u"), c = c(2, 10, 2, 10, NaN))
  data <- inspect_data(frame, count = "")$data
  expect_equal(data$variables$levels, list(c("z", "y", "x"), c("NA", "u"), c("2", "10")))
  expect_equal(data$variables$missing, c(1, 1, 1))
  expect_equal(inspect_data(table(frame[1:2], useNA = "ifany", exclude = NULL))$data$n, 5)
  expect_equal(inspect_data(frame, count = "", missing = "drop")$data$n, 2)
  recoded <- inspect_data(frame, count = "", missing_codes = list(a = "z"))$data
  expect_equal(recoded$variables$levels[[1]], c("y", "x"))
})

test_that("settings take R's forms", {
  zeros <- function(value) inspect_data(Titanic, structural_zeros = value)$data$structural_zeros
  crew <- data.frame(Class = "Crew", Age = "Child")
  expect_equal(zeros(crew), crew)
  expect_equal(zeros(c(Class = "Crew", Age = "Child")), crew)
  result <- primejump(HairEyeColor, forbid = ~ Hair:Eye, require = list(c("Eye", "Sex")),
                      prior = list(models = "uniform"), output.models = 1, verify = FALSE)
  expect_equal(result$edges$probability[c(1, 3)], c(0, 1))
  expect_equal(nrow(result$models), 1)
})

test_that("odd names stay as they are", {
  odd <- stats::setNames(czech[c(1:3, 7)], c("a b", "\u00e9,[x]", "NA", "count"))
  result <- primejump(odd)
  expect_equal(result$data$variables$name, names(odd)[1:3])
  expect_equal(fit_model(odd, ~ `a b` * `NA`)$model$generators[[1]], c("a b", "NA"))
  expect_equal(sum(predict(result, odd[1, 1:2], "NA")[1:2]), 1)
})

test_that("bad input is an error with the engine's message", {
  expect_refusal(primejump(czech, spaec = "graphical"), "Did you mean 'space'?")
  expect_refusal(primejump(czech, space = "grafical"), "search.space: 'grafical' is not a choice")
  expect_refusal(primejump(czech, "graphical"), "needs a name")
  expect_refusal(primejump(czech, threads = -1), "threads")
  expect_refusal(fit_model(czech, ~ smok * phys), "Did you mean 'smoke'?")
  expect_refusal(primejump(transform(czech, count = count - 3)), "bad counts")
  expect_refusal(primejump(addmargins(HairEyeColor)), "looks like a total")
  expect_refusal(primejump(iris), "measurements")
  expect_refusal(primejump(czech[0, ]), "no rows")
  expect_refusal(primejump(data.frame()), "no columns")
  expect_refusal(primejump(sum), "expected a data frame")
  expect_refusal(primejump("no such file.csv"), "no such file.csv")
})
