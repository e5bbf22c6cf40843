# Which of six risk factors for heart disease are related, among 1,841 Czech car workers?
#
#   primejump run configs/czech.yaml
#
# Copy this file to start an analysis of your own. Only data.file is needed, and
# docs/configuration.md lists every setting. Paths start at this file's folder.

data:
  # One row per cell, with a column called count. One row per person works too.
  file: data/czech.csv

prior:
  # The prior counts as this many imaginary people, spread evenly over the cells.
  alpha: 1
  # Before the data are seen, each pair of variables is as likely joined as not.
  models: {inclusion_probability: 0.5}

search:
  # A graphical model is a graph: two variables without an edge are independent given the rest.
  # The other spaces are decomposable (smaller) and hierarchical (larger).
  space: graphical
  # Markov chains over the models. The default, auto, scores every model of a small space instead.
  sampler: collapsed
  # Stop once the chains agree and every edge's probability has this standard error.
  tolerance: 0.003
  # The same seed gives the same results, on any number of threads.
  seed: 1

output:
  directory: results/czech
