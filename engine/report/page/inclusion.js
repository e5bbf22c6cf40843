// The evidence for each edge and higher term.

function withStatus(terms, { present, absent }) {
  const statusOf = (value) => {
    if (value >= present) {
      return "present";
    }
    return value <= absent ? "absent" : "undecided";
  };
  const sorted = d3.sort(
    terms,
    (term) => -Math.round(1e4 * term.probability),
    (term) => -term.log_bayes_factor,
  );
  return sorted.map((term) => ({ ...term, status: statusOf(term.probability) }));
}

function graphSection({ names, edges, tally, thresholds }) {
  const most = Math.max(300, 3 * names.length);
  const drawn = edges.slice(0, most);
  const likely = tally.present + tally.undecided;
  const legend = [
    ["present", `Present: ${thresholds.present} or more`],
    ["undecided", "Undecided"],
    ["absent", `Absent: ${thresholds.absent} or less`],
  ];
  return section(
    "graph",
    "Evidence graph",
    graphFigure(
      "evidence-graph",
      names,
      drawn,
      legend,
      "An edge joins two variables that stay associated when all the others are held fixed.",
      "Its style gives its posterior probability.",
      names.length > mostOnRing && "Point at a variable to see its neighbours.",
      likely > drawn.length
        ? `Only the ${count(drawn.length)} likeliest of ${count(likely)} edges are drawn.`
        : names.length > mostOnRing && "Pairs without a line are absent.",
    ),
  );
}

function bayesFactorCell(term) {
  const isRough = term.bayes_factor_note && term.log_bayes_factor !== null;
  const cell = element("span", isRough && "≈ ", fixed(term.log_bayes_factor, 1));
  return Object.assign(cell, { title: printable(term.bayes_factor_note ?? "") });
}

function inclusionTable(terms, heading, describe, most) {
  const remarks = { fixed: " by the settings", chains_disagree: ", but the chains disagree" };
  const columns = [
    textColumn(heading, (term) => describe(term.variables)),
    wordColumn("Verdict", (term) => tag(term.status, term.status + (remarks[term.mixing] ?? ""))),
    numberColumn("Probability", (term) => probabilityBar(term.probability)),
    numberColumn("SE", (term) => fixed(term.probability_se, 3)),
    hasAny(terms, "prior") && numberColumn("Prior", (term) => probability(term.prior)),
    hasAny(terms, "log_bayes_factor") && numberColumn("Log Bayes factor", bayesFactorCell),
  ];
  return table(terms, columns, {
    most,
    keywords: (term) => [...term.variables, term.status].join(" "),
  });
}

function inclusionSection({ names, edges, terms, tally }) {
  const unlisted = tally.pairs - edges.length;
  return section(
    "inclusion",
    "Inclusion probabilities",
    inclusionTable(edges, "Pair", pairLabel, 15),
    note(
      hasAny(edges, "log_bayes_factor") &&
        "The log Bayes factor is the natural logarithm of posterior over prior odds; ≈ marks a rough one.",
      unlisted > 0 && `The least likely ${counted(unlisted, "pair")} can be found in edges.csv.`,
    ),
    heatMapFigure(names, edges),
    terms.length > 0 && [
      element("h3", "Interactions of three or more variables"),
      inclusionTable(terms, "Term", termLabel, 5),
      tally.terms > terms.length &&
        note(`These are the likeliest of the ${count(tally.terms)} in terms.csv.`),
    ],
  );
}
