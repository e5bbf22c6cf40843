# How many cases did three registers all miss?
#
#   primejump run configs/registers.yaml
#   primejump fit configs/registers.yaml --model '[births][deaths,clinics][clinics,area]'
#
# The table was simulated from that model, with 900 cases. docs/incomplete.md explains the output.

data:
  file: data/registers.csv
  unobserved: {births: 0, deaths: 0, clinics: 0}

prior:
  statements:
    # A child who died is less likely to have reached a clinic. A narrower range would need a
    # heavier prior table, which would also have its say on how many cases each register finds.
    - {of: [deaths, clinics], odds_ratio: [0.1, 3], probability: 0.9}

search:
  space: hierarchical

output:
  directory: results/registers
