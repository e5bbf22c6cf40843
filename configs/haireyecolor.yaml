# Hair colour, eye colour and sex of 592 students. Three variables have only nine hierarchical
# models, so each is scored and no chains run.

data:
  file: data/haireyecolor.csv

prior:
  # Every model is equally likely beforehand.
  models: uniform

search:
  space: hierarchical
  sampler: enumerate

output:
  directory: results/haireyecolor
