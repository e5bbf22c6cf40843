\name{score_models}
\alias{score_models}
\alias{fit_model}
\title{Compare or Fit Chosen Models}
\description{
  \code{score_models} gives the evidence, prime components and Bayes factors of some models.
  \code{fit_model} gives one model's parameters, odds ratios and fit.
}
\usage{
score_models(x, models, ..., config = NULL, threads = NULL)
fit_model(x, model, ..., margins = NULL, config = NULL, threads = NULL,
          overwrite = FALSE)
}
\arguments{
  \item{x, ..., config, threads, overwrite}{as for \code{\link{primejump}}.}
  \item{model}{a formula such as \code{~ a * b + b * c} or \code{~ .^2}, or text such as
    \code{"[a,b][b,c]"}. A term brings its lower terms, and a variable that is left out gets its
    main effect. A left side is ignored.}
  \item{models}{a model, or a list or character vector of them.}
  \item{margins}{further margins to fit and check, such as \code{~ a:c + b:d}.}
}
\value{
  \code{score_models} gives a list with the data frames \code{models} and \code{bayes_factors}.

  \code{fit_model} gives a list of class \code{primejump_fit}, with the data frames
  \code{parameters}, \code{odds_ratios}, \code{cells} and \code{margins}, and with the deviance in
  \code{fit}. It has \code{coef}, \code{predict} and \code{plot} methods.
}
\examples{
score_models(UCBAdmissions, list(~ Admit * Dept + Gender * Dept, ~ .^2), threads = 2)
fit <- fit_model(UCBAdmissions, ~ Admit * Dept + Gender * Dept, threads = 2)
fit$fit$deviance
}
