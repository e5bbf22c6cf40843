// The size of a population, some of whose cells were not counted.

// A size beyond a double has only its logarithm.
function sizeOf(estimate, key) {
  if (estimate[key] !== null && estimate[key] < 1e13) {
    return count(estimate[key]);
  }
  const digits = estimate[`${key}_log10`];
  return digits === null ? "–" : `10^${fixed(digits, 1)}`;
}

const sizeInterval = (estimate) => `${sizeOf(estimate, "lower")} to ${sizeOf(estimate, "upper")}`;

function populationFinding(population) {
  return sentences(
    `The population is estimated at ${sizeOf(population, "median")} (95% interval ${sizeInterval(population)}),`,
    `of which ${count(population.observed)} were observed.`,
  );
}

function populationSection({ result: { population }, population_svg: plot }) {
  if (!population) {
    return null;
  }
  const sizeColumns = [
    numberColumn("Median", (row) => sizeOf(row, "median")),
    numberColumn("95% interval", sizeInterval),
    numberColumn("Effective draws", (row) => fixed(row.ess, 0)),
  ];
  const modelColumns = [
    numberColumn("", (model) => count(model.rank)),
    textColumn("Given the model", generatorList),
    numberColumn("Probability", (model) => probability(model.probability)),
  ];
  const groupColumns = [
    textColumn("Group", (group) => cellLabel(d3.zip(group.variables, group.levels))),
    numberColumn("Observed", (group) => count(group.observed)),
  ];
  const other = population.other_prior;
  return section(
    "population",
    "Population size",
    paragraph(populationFinding(population), printable(population.assumption)),
    figure(
      "population",
      parsedDrawing(plot),
      "The posterior distribution of the number of cases, seen and unseen together.",
    ),
    population.models.length > 0 && table(population.models, [...modelColumns, ...sizeColumns]),
    population.groups.length > 0 && table(population.groups, [...groupColumns, ...sizeColumns]),
    note(
      `The prior on the size is population.prior: ${population.prior}.`,
      `With ${other.prior} in its place, the median would be ${sizeOf(other, "median")} (${sizeInterval(other)}).`,
    ),
  );
}
