# Who survived the Titanic? Hierarchical models can hold all the pairs of three variables without
# their three-way interaction, which graphical models cannot.

data:
  file: data/titanic.csv
  # The first level is the baseline. Levels that are not listed here are sorted.
  levels:
    Age: [Child, Adult]

search:
  space: hierarchical
  # Who was on board is not in question, so every model has this term.
  require: [[Class, Sex, Age]]
  # No model has this term, or any that contains it.
  forbid: [[Sex, Age, Survived]]
  max_order: 3

output:
  directory: results/titanic
