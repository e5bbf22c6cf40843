// How well the best model fits the table.

const pValue = (value) => (value < 0.0005 ? "p < 0.001" : `p = ${fixed(value, 3)}`);

// Whether the deviance can be held against chi-square.
const isTestable = (fit) => fit.df > 0 && fit.mle_exists && !fit.is_sparse;

function fitFinding(fit) {
  if (fit.df <= 0) {
    return "The best model is saturated, so it reproduces the table.";
  }
  const deviance = `deviance ${fixed(fit.deviance, 1)} on ${counted(fit.df, "degree")} of freedom`;
  if (!isTestable(fit)) {
    return `The best model has ${deviance}, but the table is too sparse for a chi-square test.`;
  }
  const verdict =
    fit.p_value < 0.05
      ? "departs from the table by more than chance"
      : "shows no clear lack of fit";
  return `The best model ${verdict}: ${deviance}, ${pValue(fit.p_value)}.`;
}

function residualFigure(fit, describe) {
  const expected = (cell) => Math.max(cell.expected, 0.01);
  const x = logarithmicAxis(fit.cells.map(expected), "Expected count");
  const reach = Math.max(
    3,
    d3.max(fit.cells, (cell) => Math.abs(cell.deviance_residual)),
  );
  const y = linearAxis([-reach, reach], "Deviance residual");
  const svg = newChart(x, y, { height: 300 });
  for (const cell of fit.cells) {
    const fill = Math.abs(cell.deviance_residual) > 2 ? colours.undecided : colours.present;
    const place = { cx: x.scale(expected(cell)), cy: y.scale(cell.deviance_residual) };
    const dot = draw(svg, "circle", { ...place, r: 3.2, fill, "fill-opacity": 0.75 });
    explain(
      dot,
      `${describe(cell)}: ${count(cell.observed)} observed, ${rounded(cell.expected)} expected`,
    );
  }
  return figure(
    "residuals",
    svg,
    "Each dot is a cell, at the maximum-likelihood estimate. Under a model that fits, about 1 in 20 or fewer lies beyond ±2.",
    fit.cells.length < fit.cell_count &&
      `These are the ${count(fit.cells.length)} largest residuals of ${count(fit.cell_count)}.`,
  );
}

function fitSection({ fit, result: { data } }) {
  if (!fit) {
    const isComplete = data.incomplete_cases === 0 && !data.unobserved;
    const advice =
      "The fit of the best model was not computed with this run. primejump fit checks a model against the table or its margins.";
    return isComplete && section("fit", "Fit", paragraph(advice));
  }
  const describe = (cell) =>
    cellLabel(
      data.variables.map(({ name, levels }, index) => [name, levels[cell.levels[index]]]),
      24,
    );
  const columns = [
    textColumn("Cells that fit worst", describe),
    numberColumn("Observed", (cell) => count(cell.observed)),
    numberColumn("Expected", (cell) => fixed(cell.expected, 1)),
    numberColumn("Residual", (cell) => fixed(cell.deviance_residual, 2)),
  ];
  return section(
    "fit",
    "Fit",
    paragraph(
      fitFinding(fit),
      `It has ${counted(fit.parameter_count, "parameter")} besides the intercept.`,
      !fit.mle_exists &&
        "Empty cells keep the maximum-likelihood estimate from existing, so these figures are its limits.",
      isTestable(fit) &&
        "The p-value does not allow for the model's having been chosen on these data.",
      fit.df > 0 &&
        !isTestable(fit) &&
        "primejump fit gives a posterior predictive check, which needs no large counts.",
    ),
    fit.df > 0 && [residualFigure(fit, describe), table(fit.cells.slice(0, 5), columns)],
  );
}
