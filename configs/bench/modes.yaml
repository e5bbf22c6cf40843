# Rochdale's posterior has several modes and too many models to enumerate, so the reference is a
# run ten times as long as the longest here.

tables:
  rochdale:
    input: ../rochdale.yaml
    # The best of all decomposable models.
    best_log_evidence: -2695.956501

samplers:
  dispersed: {search.start: dispersed}
  empty: {search.start: empty}

seeds: 5
seconds: [0.03, 0.1, 0.3, 1]

output: ../results/bench-modes
