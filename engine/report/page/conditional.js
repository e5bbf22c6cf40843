// The report of a conditional search.

const mostDrawnStrata = 24;
const setOrigins = {
  given: "This set was given.",
  tree: "This set comes from a classification tree.",
  follow_up: "This set was added because an interaction seemed to vanish in one of its strata.",
};

const strataInWords = (strata, most) =>
  inWords(
    strata.map((levels) => `{${patternLabel(levels, 40)}}`),
    most,
  );

function pairsOf(model) {
  const pairs = model.generators.flatMap((term) =>
    term.flatMap((first, index) => term.slice(index + 1).map((second) => [first, second])),
  );
  return [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()];
}

// A row for each stratum and a column for each interaction, those that vary most first.
function strataFigure(set, number) {
  const strata = d3.sort(set.strata, (stratum) => -stratum.n).slice(0, mostDrawnStrata);
  const rows = set.strata.filter((stratum) => strata.includes(stratum));
  const has = (stratum, term) =>
    stratum.generators.some((own) => term.every((name) => own.includes(name)));
  const all = new Map(rows.flatMap(interactionsOf).map((term) => [JSON.stringify(term), term]));
  const isEverywhere = (term) => rows.every((stratum) => has(stratum, term));
  const terms = d3.sort(all.values(), isEverywhere, (term) => term.length).slice(0, 30);
  if (terms.length === 0) {
    return null;
  }
  const rowTexts = rows.map(
    (stratum) => `${patternLabel(stratum.levels, 16)}  (n = ${count(stratum.n)})`,
  );
  const columnTexts = terms.map((term) => termLabel(term, 14));
  const [size, left, slant] = [24, widest(rowTexts) + 16, widest(columnTexts) * Math.SQRT1_2];
  const top = slant + 20;
  const svg = newDrawing(left + size * terms.length + slant + 10, top + size * rows.length + 6);
  columnTexts.forEach((text, column) => {
    write(svg, 0, 0, text, {
      transform: `translate(${left + size * (column + 0.5)},${top - 8}) rotate(-45)`,
    });
  });
  rows.forEach((stratum, row) => {
    write(svg, left - 8, top + size * (row + 0.5), rowTexts[row], { "text-anchor": "end" });
    terms.forEach((term, column) => {
      const fill = has(stratum, term) ? colours.present : colours.grid;
      const cell = draw(svg, "rect", {
        x: left + size * column,
        y: top + size * row,
        width: size - 2,
        height: size - 2,
        fill,
      });
      explain(cell, `${termLabel(term)} at ${patternLabel(stratum.levels)}`);
    });
  });
  return figure(
    `strata-${number}`,
    svg,
    "Blue marks the interactions in each stratum's best structure. A small stratum can miss a real one.",
    rows.length < set.strata.length && `These are the ${rows.length} largest strata.`,
    terms.length < all.size && `It shows ${terms.length} of ${count(all.size)} interactions.`,
  );
}

function localTable(locals) {
  const strata = (key) => (local) => strataInWords(local[key], 6) || "–";
  return table(locals, [
    textColumn("In some strata only", (local) => termLabel(local.variables)),
    textColumn("Present", strata("present")),
    textColumn("Absent", strata("absent")),
    textColumn("Cannot tell", strata("undecided")),
    numberColumn("Log likelihood ratio", (local) => fixed(local.log_likelihood_ratio, 1)),
  ]);
}

function conditioningSet(set, index) {
  const columns = [
    textColumn("Stratum", (stratum) => patternLabel(stratum.levels)),
    numberColumn("Cases", (stratum) => count(stratum.n)),
    numberColumn(
      "Probability",
      (stratum) => (stratum.weighed_fully ? "" : "≤") + fixed(stratum.probability, 3),
    ),
    textColumn("Best structure", (stratum) => [
      generatorList(stratum),
      stratum.constant.length > 0 &&
        element(
          "span.note",
          ` (constant: ${inWords(
            stratum.constant.map((name) => label(name)),
            6,
          )})`,
        ),
    ]),
  ];
  const skipped = (status, reason) => {
    const strata = set.skipped.filter((stratum) => stratum.status === status);
    const cases = counted(
      d3.sum(strata, (stratum) => stratum.n),
      "case",
    );
    return (
      strata.length > 0 &&
      `${counted(strata.length, "stratum", "strata")} with ${cases} had ${reason}.`
    );
  };
  return [
    element("h3", `Given ${inWords(set.variables.map((name) => label(name)))}`),
    note(
      setOrigins[set.origin],
      skipped("too_small", "too few to search"),
      skipped("out_of_time", "no time left"),
    ),
    set.local_interactions.length > 0 && localTable(set.local_interactions),
    set.strata.length > 0 && [
      strataFigure(set, index + 1),
      table(set.strata, columns, { most: 8, keywords: (stratum) => patternLabel(stratum.levels) }),
    ],
  ];
}

function conditionalConclusion({ result }) {
  const locals = result.conditioning_sets.flatMap((set) => set.local_interactions);
  const distinct = new Set(locals.map((local) => JSON.stringify(local.variables))).size;
  const [best] = result.models;
  const isFinished = !result.interrupted && result.warnings.length === 0;
  const describe = (local) =>
    `${termLabel(local.variables, 40)} is present at ${strataInWords(local.present, 3)}, and absent at ${strataInWords(local.absent, 3)}.`;
  const lead = sentences(
    `The best model of the whole table joins ${counted(pairsOf(best).length, "pair")} of variables.`,
    distinct === 0
      ? "No interaction was shown to hold in some strata and not in others."
      : `${counted(distinct, "interaction holds", "interactions hold")} in some strata only.`,
  );
  return section(
    "conclusion",
    "Conclusion",
    element("p.lead", lead),
    banner(
      isFinished ? "good" : "warning",
      sentences(
        result.interrupted && "The search was interrupted.",
        "This is a search for the best models, and not a sampler, so it has no convergence to judge.",
        "Its probabilities are shares of the models that it weighed.",
      ),
    ),
    warningBanners(result.warnings),
    bullets([
      ["The best model is ", generatorList(best)],
      ...locals.slice(0, 6).map(describe),
      locals.length > 6 &&
        `${counted(locals.length - 6, "more such finding is", "more such findings are")} under Strata.`,
    ]),
  );
}

function coverageSection(result) {
  return section(
    "coverage",
    "What the strata can show",
    paragraph(
      "A stratum cannot show an interaction that includes a variable it is conditioned on.",
      result.visible_order >= 2 &&
        `Every interaction of up to ${result.visible_order} variables avoids one of these sets.`,
    ),
    result.hidden.length > 0 &&
      element(
        "p",
        "Only the search on the whole table could find one that contains ",
        termList(result.hidden),
        !result.hidden_complete && " or some larger sets",
      ),
    element("p", "Before that search, the strata combined to ", generatorList(result.combined)),
  );
}

function describeConditional(report) {
  const { result, settings } = report;
  const sets = result.conditioning_sets.map((set) => termLabel(set.variables));
  const isVerified = result.models.some((model) => model.grade === "verified");
  return sentences(
    describeSetting(report),
    describeEvidence(report),
    `Following Kim, with marginal likelihoods in place of goodness-of-fit tests, we divided the table by ${inWords(sets, 10)} in turn, and searched each stratum of at least ${counted(result.min_cases, "case")} for its best structure.`,
    `The structures were combined, and the result was improved by a greedy search on the whole table (seed ${settings.seed}).`,
    isVerified && "Integrals of the best models were then measured by quadrature or Monte Carlo.",
    "Model probabilities are relative to the models that were examined.",
    "An interaction was called present in a stratum if its probability there was at least 0.95, and absent if the data favoured no interaction over that of the strata where it was present by a likelihood ratio of at least 1,000, and a deviance test at level 0.001 found none.",
    result.interrupted && "The search was interrupted.",
  );
}

function showConditional(report) {
  const { result } = report;
  const names = result.data.variables.map((variable) => variable.name);
  const edges = pairsOf(result.models[0]).map((variables) => ({ variables, status: "present" }));
  showPage(
    dataTitle(result.data),
    `${dataSize(result.data)} · conditional structures of ${result.space} log-linear models`,
    [
      conditionalConclusion(report),
      section(
        "graph",
        "Graph of the best model",
        graphFigure(
          "best-model",
          names,
          edges,
          [],
          "An edge joins two variables that share a generator.",
        ),
      ),
      section("strata", "Strata", result.conditioning_sets.map(conditioningSet)),
      coverageSection(result),
      modelsSection(report, { isUpperBound: !result.weighed_fully }),
      fitSection(report),
      dataSection(result.data),
      methodsSection(describeConditional(report), ["prior", "conditional"]),
    ],
  );
}
