# How quickly do the chains approach a posterior that enumeration gives exactly?
#
#   primejump bench configs/bench/small.yaml
#
# docs/bench.md describes every key. Paths start at this file's folder.

tables:
  czech-decomposable:
    input: ../data/czech.csv
    settings: {search.space: decomposable}
  czech-graphical:
    input: ../data/czech.csv
    settings: {search.space: graphical}

# For every search. Without verification the reference is exact for the chains' own target.
settings:
  search: {sampler: collapsed, verify: false}

samplers:
  four chains: {}
  two chains: {search.chains: 2}
  empty start: {search.start: empty}

seeds: 5
# Budgets in steps give the same errors on every run.
steps: [4e3, 16e3, 64e3, 256e3, 1e6]

output: ../results/bench-small
