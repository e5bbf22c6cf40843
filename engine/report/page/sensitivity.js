// How the conclusions depend on the weight of the prior table.

const flipWords = { no: "no", within_error: "within error", yes: "yes" };

function movingTerms({ edges, terms }) {
  const range = (term) => d3.max(term.probability) - d3.min(term.probability);
  return d3.sort(
    [...edges, ...terms],
    (term) => term.flips !== "yes",
    (term) => -range(term),
  );
}

function sensitivityFinding({ result: { sensitivity }, tally }) {
  const flipped = movingTerms(sensitivity).filter((term) => term.flips === "yes");
  const alphas = inWords(d3.sort(sensitivity.searches.map((search) => search.alpha)).map(rounded));
  const best = {
    no: "The best model stays the same.",
    within_error: "The best model differs, but within the standard errors.",
    yes: "The best model changes.",
  };
  const crossing = inWords(
    flipped.map((term) => termLabel(term.variables)),
    5,
    tally.flips,
  );
  return sentences(
    `Over prior weights (alpha) of ${alphas},`,
    flipped.length === 0
      ? "no interaction clearly crosses a probability of one half."
      : `the probability of ${crossing} crosses one half.`,
    best[sensitivity.best_model_flips],
    sensitivity.searches.some((search) => !search.converged) &&
      "Not all of these searches converged.",
  );
}

function sensitivityFigure(terms, searches) {
  const alphas = searches.map((search) => search.alpha);
  const x = { ...logarithmicAxis(alphas, "Prior weight (alpha)"), ticks: alphas };
  const y = linearAxis([0, 1], "Posterior probability");
  const texts = terms.map((term) => termLabel(term.variables, 14));
  const right = Math.min(widest(texts) + 60, pageWidth / 2);
  const svg = newChart(x, y, { height: 320, right });
  terms.forEach((term, index) => {
    const colour = seriesColours[index];
    const points = d3.sort(
      d3.zip(alphas.map(x.scale), term.probability.map(y.scale)),
      ([across]) => across,
    );
    explain(
      drawLine(svg, points, { stroke: colour, "stroke-width": 2 }),
      termLabel(term.variables),
    );
    points.forEach(([cx, cy]) => draw(svg, "circle", { cx, cy, r: 3, fill: colour }));
    drawLegend(svg, pageWidth - right + 20, 36 + 22 * index, [
      { text: texts[index], stroke: { stroke: colour } },
    ]);
  });
  return figure(
    "sensitivity",
    svg,
    "The interactions whose probability moves most with the prior.",
  );
}

function sensitivitySection(report) {
  const { sensitivity } = report.result;
  if (!sensitivity) {
    return null;
  }
  const { searches } = sensitivity;
  const terms = movingTerms(sensitivity);
  const byAlpha = d3
    .sort(d3.range(searches.length), (index) => searches[index].alpha)
    .map((index) =>
      numberColumn(`alpha\u00a0${rounded(searches[index].alpha)}`, (row) =>
        probability(row.probability[index]),
      ),
    );
  const termColumns = [
    textColumn("Interaction", (term) => termLabel(term.variables)),
    ...byAlpha,
    wordColumn("Crosses one half", (term) => flipWords[term.flips]),
  ];
  const leaders = (sensitivity.models ?? []).filter((model) => model.rank.includes(1));
  return section(
    "sensitivity",
    "Sensitivity to the prior",
    paragraph(sensitivityFinding(report)),
    searches
      .filter((search) => !search.converged)
      .map((search) => banner("warning", `At alpha ${rounded(search.alpha)}: ${search.verdict}`)),
    terms.length === 0
      ? paragraph("No inclusion probability moves by 0.05 or more.")
      : [
          sensitivityFigure(terms.slice(0, seriesColours.length), searches),
          table(terms, termColumns, { most: 10, keywords: (term) => term.variables.join(" ") }),
        ],
    table(leaders, [textColumn("Best model at some alpha", generatorList), ...byAlpha]),
  );
}
