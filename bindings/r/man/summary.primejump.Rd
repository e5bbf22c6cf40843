\name{summary.primejump}
\alias{summary.primejump}
\alias{print.summary.primejump}
\alias{print.primejump_result}
\alias{coef.primejump}
\alias{coef.primejump_fit}
\title{Summaries and Coefficients}
\description{
  \code{print} shows what the command-line program prints. \code{summary} lists the models, edges
  and terms by probability. \code{coef} gives the posterior means of the baseline-coded parameters;
  for a search they are averaged over the models.
}
\usage{
\method{print}{primejump_result}(x, ...)
\method{summary}{primejump}(object, ...)
\method{print}{summary.primejump}(x, rows = 15, digits = 3, ...)
\method{coef}{primejump}(object, ...)
\method{coef}{primejump_fit}(object, ...)
}
\arguments{
  \item{x, object}{a result, or its summary.}
  \item{rows, digits}{how many rows of each table to print, and with how many decimals.}
  \item{...}{not used.}
}
\value{
  \code{summary} gives a list with the data frames \code{models}, \code{edges} and \code{terms}.
  \code{coef} gives a named vector; the intervals are in \code{object$parameters}.
}
\examples{
result <- primejump(UCBAdmissions, threads = 2)
summary(result)
head(coef(result))
}
