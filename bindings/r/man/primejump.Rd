\name{primejump}
\alias{primejump}
\alias{primejump-package}
\title{Search the Log-Linear Models of a Table}
\description{
  Finds the posterior probability of each model, edge and interaction, with standard errors and a
  verdict on convergence, and averages the parameters over the models.
}
\usage{
primejump(x, ..., config = NULL, threads = NULL, overwrite = FALSE,
          progress = interactive())
}
\arguments{
  \item{x}{a data frame or matrix with one row per case; a data frame with one row per cell and a
    column of counts; a \code{\link{table}}, \code{\link{xtabs}} or \code{\link{ftable}}; or the
    path of a data file or YAML config. A factor keeps its levels, used or not, and the first is the
    baseline. \code{NA} is a missing value.}
  \item{...}{settings, such as \code{space = "hierarchical"}. See \link{primejump-settings}.}
  \item{config}{the path of a YAML config whose settings apply to \code{x}.}
  \item{threads}{how many to use; by default, every core. The result does not depend on it.}
  \item{overwrite}{whether the setting \code{directory} may replace another analysis's files.}
  \item{progress}{whether to show progress, or a function. That is called several times a second
    with a list of \code{stage}, \code{seconds_elapsed}, \code{seconds_left}, \code{steps} and
    \code{largest_se}, and can return \code{FALSE} to stop the search and keep what it has.}
}
\details{
  Unless the settings or the config give a \code{seed}, it is drawn from R's generator, so
  \code{\link{set.seed}} makes a search repeatable. With the same seed, the command-line program
  gives the same result.

  Bad input is an error of class \code{primejump_input_error}. A \dQuote{line} in its message is a
  row of the data frame. A search that did not converge gives a warning of class
  \code{primejump_warning}.
}
\value{
  A list of class \code{primejump}, which can be saved with \code{\link{saveRDS}}. It has the fields
  of the program's \file{result.json}, among them
  \item{converged, verdict}{whether to trust the answer.}
  \item{models}{a data frame of models, from the most probable down.}
  \item{edges, terms}{data frames of the inclusion probabilities of every pair, and of the higher
    interactions that were seen.}
  \item{parameters, odds_ratios}{data frames of averages over the models, with 95\% intervals.}
  \item{population}{its estimated size, if the setting \code{unobserved} is given.}
  \item{draws, parameter_draws}{see \link{primejump-conversions}.}
  \item{data, diagnostics, seed}{how the data were read, and how the search ran.}
}
\seealso{
  \code{\link{summary.primejump}}, \code{\link{plot.primejump}}, \code{\link{predict.primejump}},
  \code{\link{report}}, \code{\link{score_models}}, \code{\link{fit_model}},
  \code{\link{conditional_structures}}, and \code{vignette("primejump")}.
}
\examples{
set.seed(1)
result <- primejump(HairEyeColor, space = "hierarchical", threads = 2)
result
result$edges[c("from", "to", "probability")]
}
