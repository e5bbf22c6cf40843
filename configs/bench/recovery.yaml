# Does a search find the graph that the data were drawn from, and how many edges does it invent
# where there are none?

tables:
  chordal-30:
    simulate: {variables: 30, cases: 5000}
    reference: none
  cycles-10:
    simulate: {variables: 10, levels: 3, cases: 3000, space: graphical, degree: 2.4}
    reference: none
  independent:
    simulate: {like: ../data/rochdale.csv}
    reference: none

samplers:
  default: {}
  sparse prior: {prior.models: {beta_binomial: [1, 10]}}

seeds: 3
seconds: [0.03, 0.1, 0.3, 1]

output: ../results/bench-recovery
