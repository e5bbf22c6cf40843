// How the data were read.

const dataTitle = (data) => (data.file ? label(data.file, 80) : "Log-linear analysis");
const dataSize = (data) =>
  `${counted(data.n, "case")}, ${counted(data.variables.length, "variable")}`;

function levelCounts(variable) {
  const levels = d3
    .zip(variable.levels, variable.counts)
    .map(([level, cases]) =>
      element("span", label(level, 200), " ", element("span.note", `(${count(cases)})`), " \u2002"),
    );
  return abridged(levels, 10);
}

function dataSection(data) {
  const cells = data.variables.reduce((product, variable) => product * variable.levels.length, 1);
  const digits = d3.sum(data.variables, (variable) => Math.log10(variable.levels.length));
  const allCells = Number.isFinite(cells) ? count(cells) : `about 1e+${Math.round(digits)}`;
  const zeros = data.structural_zeros.map((pattern) => `{${patternLabel(pattern)}}`);
  const columns = [
    textColumn("Variable", (variable) => label(variable.name, 500)),
    textColumn("Levels (cases)", levelCounts),
    data.missing_values > 0 && numberColumn("Missing", (variable) => count(variable.missing)),
  ];
  return section(
    "data",
    "How the data were read",
    bullets([
      data.file && `${label(data.file, 200)}: ${printable(data.layout)}.`,
      data.rows_read > 0 &&
        sentences(
          `${counted(data.rows_read, "row")} read, and ${data.rows_dropped > 0 ? count(data.rows_dropped) : "none"} dropped.`,
          data.count_column && `The counts are in the column ${label(data.count_column)}.`,
        ),
      `${dataSize(data)}. ${data.incomplete_cases > 0 ? "Complete cases" : "They"} occupy ${count(data.occupied_cells)} of ${allCells} cells.`,
      data.incomplete_cases > 0 &&
        `${counted(data.incomplete_cases, "case is", "cases are")} incomplete, with ${counted(data.missing_values, "missing value")}.`,
      zeros.length > 0 && `Impossible cells: ${inWords(zeros, 20)}.`,
      data.unobserved && `Cells that exist but were not counted: ${patternLabel(data.unobserved)}.`,
      ...data.notes.map(printable),
    ]),
    table(data.variables, columns, { most: 10, keywords: (variable) => variable.name }),
  );
}
