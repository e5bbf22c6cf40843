\name{plot.primejump}
\alias{plot.primejump}
\alias{plot.primejump_fit}
\alias{report}
\title{Plots and the Report}
\description{
  \code{plot} draws one figure. \code{report} saves them all, with the conclusion and a methods
  paragraph, as one page that works offline.
}
\usage{
\method{plot}{primejump}(x, type = c("graph", "inclusion", "models", "effects", "trace"),
     top = 20, ...)
\method{plot}{primejump_fit}(x, top = 20, ...)
report(x, file = tempfile("primejump", fileext = ".html"),
       browse = interactive())
}
\arguments{
  \item{x}{a result. \code{report} takes those of \code{\link{primejump}} and
    \code{\link{conditional_structures}}.}
  \item{type}{the graph of likely edges, a heat map of all edges, the probabilities of the best
    models, the clearest odds ratios (which is the plot of a fit), or the chains' log posterior.}
  \item{top}{how many models or odds ratios to show.}
  \item{...}{passed to \code{\link{title}}.}
  \item{file}{where to save the page.}
  \item{browse}{whether to open it.}
}
\value{\code{plot} gives \code{x} and \code{report} gives \code{file}, invisibly.}
\examples{
result <- primejump(Titanic, threads = 2)
plot(result)
plot(result, "effects", top = 8)
}
