\name{conditional_structures}
\alias{conditional_structures}
\title{Search the Strata of a Table}
\description{
  Finds a model in each stratum of some conditioning sets, combines these structures, and repairs
  the result by the evidence of the whole table. The space is the hierarchical one by default.
}
\usage{
conditional_structures(x, ..., config = NULL, threads = NULL,
                       overwrite = FALSE, progress = interactive())
}
\arguments{
  \item{x, config, threads, overwrite, progress}{as for \code{\link{primejump}}.}
  \item{...}{\link[=primejump-settings]{settings}. \code{sets = ~ sex + age:region} gives two
    conditioning sets; by default they are chosen.}
}
\value{A list with the data frames \code{conditioning_sets} and \code{models}, best first.}
\examples{
conditional_structures(Titanic, sets = ~ Sex + Age, threads = 2)
}
