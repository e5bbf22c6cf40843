# How much sooner do the conditional start and proposals reach the best hierarchical model?
# bench/conditional.yaml has the wide tables.

tables:
  lecture:
    input: ../data/lecture_simulated.csv
    reference: none
    # The most probable model of long runs.
    best_log_evidence: -190577.8312
  ternary7:
    simulate: {variables: 7, levels: 3, cases: 10000, space: hierarchical, degree: 4}
    reference: none
  quaternary6:
    simulate: {variables: 6, levels: 4, cases: 20000, space: hierarchical, degree: 4}
    reference: none

settings: {search.space: hierarchical, search.verify: false}

samplers:
  dispersed: {search.start: dispersed}
  conditional: {search.start: conditional}

seeds: 5
seconds: 2

output: ../results/bench-conditional
