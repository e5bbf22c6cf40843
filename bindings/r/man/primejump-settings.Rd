\name{primejump-settings}
\alias{primejump-settings}
\title{Settings}
\description{
  Every command takes the keys of a primejump config as arguments: by the last part of the key
  (\code{space = "hierarchical"}), by the whole key (\code{search.space = "hierarchical"}), or by
  section (\code{search = list(space = "hierarchical")}). \code{models} and \code{parameters} need
  their section.
}
\section{data}{
  \describe{
    \item{\code{count}}{The column of counts. By default, one called count, freq, frequency or n.}
    \item{\code{variables}}{The columns to analyse: \code{c("a", "b")} or \code{~ a + b}.}
    \item{\code{levels}}{\code{list(Age = c("Child", "Adult"))} sets order and unseen levels.}
    \item{\code{missing_codes}}{Values that are missing too: \code{-99}, or \code{list(Age = 9)}.}
    \item{\code{missing}}{\code{"integrate"} keeps incomplete rows; \code{"drop"} leaves them out.}
    \item{\code{structural_zeros}}{Cells that cannot occur: \code{c(Class = "Crew", Age = "Child")},
      a list of such patterns, or a data frame of them with \code{NA} for any level.}
    \item{\code{unobserved}}{Cells that exist but were not counted: \code{c(A = 0, B = 0, C = 0)}.}
    \item{\code{separator}, \code{encoding}}{For files.}
  }
}
\section{prior}{
  \describe{
    \item{\code{alpha}}{The weight of the prior table, 1 by default. Several values repeat the
      search, to show its sensitivity.}
    \item{\code{prior.models}}{\code{"uniform"}, \code{list(inclusion_probability = 0.5)} or
      \code{list(beta_binomial = c(1, 3))}.}
    \item{\code{table}}{The path of a file of an expert's weights.}
    \item{\code{prior.parameters}, \code{hyperparameters}, \code{statements}}{Lists of beliefs, such
      as \code{list(of = ~ a + b, odds_ratio = c(0.4, 0.9), probability = 0.9)}.}
  }
}
\section{search}{
  \describe{
    \item{\code{space}}{\code{"decomposable"}, \code{"graphical"} (the default) or
      \code{"hierarchical"}.}
    \item{\code{score}}{\code{"conjugate"}, or \code{"pseudo"} for the pseudo-likelihood.}
    \item{\code{sampler}}{\code{"auto"}, \code{"collapsed"}, \code{"joint"} or \code{"enumerate"}.}
    \item{\code{require}, \code{forbid}}{Terms that every model has, or none has:
      \code{~ a:b + b:c}, or \code{list(c("a", "b"), c("b", "c"))}.}
    \item{\code{max_order}, \code{max_cells}}{Limits on a generator, and on a component's table.}
    \item{\code{start}}{\code{"dispersed"}, \code{"empty"}, \code{"conditional"} or a model.}
    \item{\code{chains}, \code{seed}}{4 chains by default, and a seed from R's generator.}
    \item{\code{tolerance}, \code{seconds}, \code{steps}}{Stop at this standard error (0.003), or
      else after this long (300); or after exactly this many steps per chain.}
    \item{\code{memory}, \code{verify}}{Megabytes for caches, and whether to check approximate
      evidence by Monte Carlo.}
  }
}
\section{Others}{
  \describe{
    \item{\code{baseline}, \code{draws}}{The baseline levels of the parameters, as
      \code{c(Age = "Adult")}, and how many draws of them to make; 0 turns averaging off.}
    \item{\code{sets}, \code{order}, \code{size}, \code{min_cases}}{The strata of
      \code{\link{conditional_structures}}.}
    \item{\code{all_lists_term}, \code{population.prior}}{For a population size.}
    \item{\code{output.models}}{How many models to list, 100 by default.}
    \item{\code{directory}}{Also save the program's files there.}
  }
}
\examples{
primejump(Titanic, structural_zeros = c(Class = "Crew", Age = "Child"),
          require = ~ Class:Survived, seed = 1, threads = 2)
}
