\name{primejump-conversions}
\alias{primejump-conversions}
\alias{as_draws.primejump}
\alias{as_draws.primejump_fit}
\alias{as_draws_df.primejump}
\alias{as_draws_df.primejump_fit}
\alias{as.mcmc.primejump}
\alias{as.mcmc.primejump_fit}
\alias{as.mcmc.list.primejump}
\alias{as.mcmc.list.primejump_fit}
\alias{as.igraph.primejump}
\title{Convert to posterior, coda and igraph Objects}
\description{
  Methods for \code{posterior::as_draws}, \code{coda::as.mcmc.list}, \code{coda::as.mcmc} and
  \code{igraph::as.igraph}. The draws of a fit are those of its parameters.
}
\usage{
\method{as_draws}{primejump}(x, what = "models", ...)
\method{as_draws_df}{primejump}(x, what = "models", ...)
\method{as.mcmc.list}{primejump}(x, what = "models", ...)
\method{as.igraph}{primejump}(x, threshold = 0.5, ...)
}
\arguments{
  \item{x}{a result.}
  \item{what}{\code{"models"} for the chains' log posterior and edge indicators, or
    \code{"parameters"} for the draws of the parameters, in one chain.}
  \item{threshold}{the least posterior probability of an edge of the graph.}
  \item{...}{not used.}
}
\details{
  Draws may have weights. \pkg{posterior} keeps them, and \code{posterior::resample_draws} applies
  them. \pkg{coda} cannot, so it gets each chain resampled by its weights.
}
\value{A \code{draws_df}, an \code{mcmc.list}, or an undirected graph whose edges have a
  \code{probability}.}
\examples{
result <- primejump(HairEyeColor, sampler = "collapsed", threads = 2)
if (requireNamespace("posterior", quietly = TRUE)) posterior::as_draws(result)
if (requireNamespace("igraph", quietly = TRUE)) igraph::as.igraph(result)
}
