# Women's economic activity in 665 households of Rochdale: eight binary variables, and 165 of the
# 256 cells empty. Decomposable models have exact evidence, however sparse the table.

data:
  file: data/rochdale.csv

search:
  space: decomposable

output:
  directory: results/rochdale
