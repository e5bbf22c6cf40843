// The report of a search.

function pairFinding({ edges, tally }, status) {
  const describe = (edge) =>
    sentences(
      pairLabel(edge.variables, 40),
      status === "undecided" && `(${fixed(edge.probability, 2)})`,
    );
  const pairs = edges.filter((edge) => edge.status === status).map(describe);
  return (
    pairs.length > 0 && [
      tag(status),
      ` ${inWords(pairs, pairs.length > 10 ? 4 : 10, tally[status])}.`,
    ]
  );
}

function constraintFinding({ settings }) {
  const fixedTerms = [...settings.require, ...settings.forbid].map((term) => termLabel(term, 40));
  return (
    fixedTerms.length > 0 && `The settings, and not the data, decided ${inWords(fixedTerms, 5)}.`
  );
}

function independenceFinding({ names, edges, tally, result }) {
  const likely = edges.filter((edge) => edge.status !== "absent");
  const joined = new Set(likely.flatMap((edge) => edge.variables));
  const alone = names.filter((name) => !joined.has(name)).map((name) => label(name, 40));
  // Structural zeros make variables dependent without any edge.
  const isKnown =
    likely.length === tally.present + tally.undecided && result.data.structural_zeros.length === 0;
  return (
    tally.absent > 0 && [
      tag("absent"),
      ` ${counted(tally.absent, likely.length > 0 ? "other pair" : "pair")} probably ${tally.absent === 1 ? "has" : "have"} no direct association.`,
      isKnown &&
        alone.length > 0 &&
        ` ${inWords(alone, 6)} ${alone.length === 1 ? "appears" : "appear"} independent of all other variables.`,
    ]
  );
}

function higherTermFinding({ terms }) {
  const present = terms
    .filter((term) => term.status === "present")
    .map((term) => termLabel(term.variables, 40));
  return (
    present.length > 0 &&
    `An association probably varies with a further variable in ${inWords(present, 5)}.`
  );
}

function effectFinding({ result }) {
  const [clearest] = result.odds_ratios ?? [];
  return (
    clearest &&
    (clearest.lower > 1 || clearest.upper < 1) &&
    sentences(
      `The clearest effect is an odds ratio of ${rounded(clearest.median)} (95% interval ${interval(clearest)}) for`,
      `${sentences(effectLabel(clearest, 40), conditionLabel(clearest, 40, 3))}.`,
    )
  );
}

function bestModelFinding({ result }) {
  const best = result.models[0].probability;
  return best > 0.5
    ? `One model leads, with a probability of ${probability(best)}.`
    : `No one model dominates (the best has ${probability(best)}), so rely on the pairs, which average over all models.`;
}

function conclusionSection(report) {
  const { result, tally, fit } = report;
  const lead = sentences(
    !result.converged && "This is provisional, since the run has not converged.",
    result.population && populationFinding(result.population),
    `Of ${counted(tally.pairs, "pair")} of variables, ${tally.present === 0 ? "none is" : counted(tally.present, "is", "are")} very probably associated when all other variables are held fixed${tally.undecided > 0 ? `, and ${counted(tally.undecided, "is", "are")} undecided` : ""}.`,
  );
  return section(
    "conclusion",
    "Conclusion",
    element("p.lead", lead),
    banner(result.converged ? "good" : "bad", result.verdict),
    warningBanners(result.warnings),
    bullets([
      result.population && printable(result.population.assumption),
      pairFinding(report, "present"),
      pairFinding(report, "undecided"),
      independenceFinding(report),
      constraintFinding(report),
      result.space === "hierarchical" && higherTermFinding(report),
      effectFinding(report),
      result.converged && bestModelFinding(report),
      result.sensitivity && sensitivityFinding(report),
      fit && isTestable(fit) && fit.p_value < 0.05 && fitFinding(fit),
    ]),
  );
}

function showRun(contents) {
  const { result, thresholds, settings } = contents;
  const report = {
    ...contents,
    names: result.data.variables.map((variable) => variable.name),
    edges: withStatus(result.edges, thresholds),
    terms: withStatus(result.terms, thresholds),
  };
  showPage(dataTitle(result.data), `${dataSize(result.data)} · ${result.space} log-linear models`, [
    conclusionSection(report),
    graphSection(report),
    inclusionSection(report),
    modelsSection(report),
    effectsSection(report),
    tracesSection(report),
    sensitivitySection(report),
    fitSection(report),
    populationSection(report),
    dataSection(result.data),
    methodsSection(describeRun(report), settings.score === "pseudo" ? [] : ["prior"]),
  ]);
}
