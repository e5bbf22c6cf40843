// Odds ratios and higher-order parameters, averaged over the models.

const mostPlottedEffects = 30;
// Fewer effective draws than this say nothing of an interval.
const leastEffectiveDraws = 20;
const effectSeries = [
  { text: "Averaged over all models", colour: colours.present },
  { text: "Over the models that have the term", colour: colours.undecided },
];

const effectLabel = (effect, width) => cellLabel(d3.zip(effect.variables, effect.levels), width);

function conditionLabel(effect, width, most = Infinity) {
  const cells = Object.entries(effect.conditional_on).map((entry) => cellLabel([entry], width));
  return cells.length > 0 ? `at ${inWords(cells, most)}` : "";
}

// An interval that only the prior bounds would flatten the rest, so the axis stops at `limits`.
function effectsFigure(fileName, effects, { makeAxis, title, reference, limits }) {
  const plotted = effects.filter((effect) => effect.probability > 0.1).slice(0, mostPlottedEffects);
  if (plotted.length === 0) {
    return null;
  }
  const rows = plotted.map((effect) => ({
    text: effectLabel(effect, 20),
    detail: conditionLabel(effect, 16, 3),
    remark: probability(effect.probability),
    intervals:
      effect.probability < 0.99 && effect.ess >= leastEffectiveDraws
        ? [effect, effect.given_inclusion]
        : [effect],
  }));
  const ends = rows.flatMap((row) => row.intervals.flatMap(({ lower, upper }) => [lower, upper]));
  const within = ends.map((end) => Math.min(Math.max(end, limits[0]), limits[1]));
  const series = effectSeries.slice(
    0,
    d3.max(rows, (row) => row.intervals.length),
  );
  return figure(
    fileName,
    intervalChart(rows, makeAxis([reference, ...within], title), {
      series,
      reference,
      remarkHeading: "P(term)",
    }),
    "Posterior medians and central 95% intervals, of terms with a probability above 0.1.",
    plotted.length === mostPlottedEffects && `These are the ${mostPlottedEffects} clearest.`,
    ends.some((end, index) => end !== within[index]) &&
      "An arrow marks an interval that runs off the axis.",
  );
}

function effectsTable(effects, heading) {
  const columns = [
    textColumn("Levels", (effect) => [
      effectLabel(effect),
      element("div.note", conditionLabel(effect, 30, 4)),
    ]),
    numberColumn("P(term)", (effect) => probability(effect.probability)),
    numberColumn(heading, (effect) => rounded(effect.median)),
    numberColumn("95% interval", (effect) => interval(effect)),
    numberColumn("With the term", ({ ess, given_inclusion: given }) =>
      ess < leastEffectiveDraws ? "too few draws" : `${rounded(given.median)} (${interval(given)})`,
    ),
    numberColumn("Effective draws", (effect) => count(effect.ess)),
  ];
  return table(effects, columns, { most: 8, keywords: (effect) => effect.variables.join(" ") });
}

function effectsSection({ result, tally }) {
  if (!result.odds_ratios) {
    return null;
  }
  const { odds_ratios: ratios, parameters, baseline } = result;
  const used = new Set([...ratios, ...parameters].flatMap((effect) => effect.variables));
  const levels = new Set([...used].map((name) => baseline[name]));
  const baselines =
    levels.size === 1
      ? `level ${label([...levels][0])} of every variable`
      : inWords(
          [...used].map((name) => cellLabel([[name, baseline[name]]])),
          12,
        );
  const unlisted = tally.effects - ratios.length - parameters.length;
  return section(
    "effects",
    "Effects",
    ratios.length === 0
      ? paragraph(
          "There is no odds ratio to report: no model that was drawn has an interaction that the data identify.",
        )
      : [
          paragraph(
            `Each odds ratio compares the named levels with the baselines (${baselines}), holding all other variables fixed.`,
            "A model without the term counts as an odds ratio of 1.",
            ratios.some((ratio) => conditionLabel(ratio)) &&
              "Where the ratio can depend on other variables, “at” gives their levels.",
          ),
          effectsFigure("odds-ratios", ratios, {
            makeAxis: logarithmicAxis,
            title: "Odds ratio",
            reference: 1,
            limits: [1e-3, 1e3],
          }),
          effectsTable(ratios, "Odds ratio"),
        ],
    parameters.length > 0 && [
      element("h3", "Higher-order parameters"),
      paragraph(
        "A three-way parameter is the change in a log odds ratio between two levels of the third variable.",
      ),
      effectsFigure("parameters", parameters, {
        makeAxis: linearAxis,
        title: "Log-linear parameter",
        reference: 0,
        limits: [-8, 8],
      }),
      effectsTable(parameters, "Median"),
    ],
    unlisted > 0 && note(`parameters.csv has ${count(unlisted)} more, which are less clear.`),
  );
}
