# Does an expert's opinion change which risk factors look related, and does its weight matter?
#
#   primejump prior configs/czech-expert.yaml    # what the prior says
#   primejump run configs/czech-expert.yaml      # the search, at each alpha
#
# The opinions are made up. docs/priors.md has the other ways of giving a prior.

data:
  file: data/czech.csv

prior:
  statements:
    # Mental and physical work probably exclude each other.
    - {of: [mental, phys], odds_ratio: [0.05, 1], probability: 0.9}
    # Smoking may go with high blood pressure, or not.
    - {of: [smoke, systol], odds_ratio: [0.4, 5], probability: 0.9}
  # The statements are met at the first weight, and the others rescale the same table. Without
  # this line, the statements choose the weight themselves.
  alpha: [32, 1, 8]

search:
  space: decomposable

output:
  directory: results/czech-expert
