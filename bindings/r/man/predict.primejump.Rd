\name{predict.primejump}
\alias{predict.primejump}
\alias{predict.primejump_fit}
\title{Predict New Rows}
\description{Posterior predictive probabilities, averaged over the models of a search.}
\usage{
\method{predict}{primejump}(object, newdata = NULL, target = NULL, given = NULL, ...)
\method{predict}{primejump_fit}(object, newdata = NULL, target = NULL, given = NULL, ...)
}
\arguments{
  \item{object}{a result of \code{\link{primejump}} or \code{\link{fit_model}}.}
  \item{newdata}{a data frame, table or file; by default, the rows of the data. Missing values are
    summed out.}
  \item{target}{the variables to predict, as names or a formula. Without any, each whole row gets a
    probability.}
  \item{given}{the variables to use. By default all the others in \code{newdata}, where a column
    that the data lack is then an error.}
  \item{...}{not used.}
}
\value{
  A data frame with a row for each row: the probability of each cell of the targets, the most
  probable cell as \code{predicted}, and \code{log_score} where the row has the targets. The
  attribute \code{log_score} has their total and mean over the cases.
}
\examples{
result <- primejump(Titanic, threads = 2)
predict(result, data.frame(Class = c("1st", "3rd"), Sex = "Female"), ~ Survived)
}
