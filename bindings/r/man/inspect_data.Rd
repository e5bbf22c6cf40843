\name{inspect_data}
\alias{inspect_data}
\alias{describe_prior}
\title{Check the Data and the Prior}
\description{
  \code{inspect_data} says how the data are read. \code{describe_prior} shows what the prior says
  about a model's parameters, and finds the prior that meets any \code{statements}.
}
\usage{
inspect_data(x, ..., config = NULL)
describe_prior(x, model = NULL, ..., config = NULL, threads = NULL,
               overwrite = FALSE)
}
\arguments{
  \item{x, ..., config, threads, overwrite}{as for \code{\link{primejump}}.}
  \item{model}{as for \code{\link{fit_model}}. By default, the prior's own terms.}
}
\value{
  A list with \code{data}. That of \code{describe_prior} also has \code{prior}, \code{statements}
  and \code{parameters}.
}
\examples{
inspect_data(Titanic)
describe_prior(UCBAdmissions, ~ Admit * Gender, alpha = 16, threads = 2)
}
