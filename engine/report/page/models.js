// The top models and their prime components.

const gradeMeanings = {
  exact: "“exact” means a closed form",
  verified: "“verified” means measured by quadrature or Monte Carlo",
  fast: "“fast” means a corrected Laplace approximation",
  pseudo: "“pseudo” means a pseudo-likelihood score, and not an evidence",
};

const interactionsOf = (model) => model.generators.filter((term) => term.length > 1);

function generatorList(model) {
  const terms = interactionsOf(model);
  return terms.length > 0 ? termList(d3.sort(terms, (term) => -term.length)) : "no interaction";
}

function generatorsMissingFrom(model, other) {
  const known = new Set(other.generators.map((term) => JSON.stringify(term)));
  return interactionsOf(model).filter((term) => !known.has(JSON.stringify(term)));
}

function componentList({ components, separators }) {
  const [saturated, fitted] = [true, false].map((wanted) =>
    components.filter((part) => (part.generators.length === 0) === wanted),
  );
  const entry = (heading, terms) => terms.length > 0 && [`${heading}: `, termList(terms)];
  const variablesOf = (parts) =>
    d3.sort(
      parts.map((part) => part.variables),
      (term) => -term.length,
    );
  return bullets([
    ...fitted.map((part) => [
      "Not saturated: ",
      nameList(part.variables),
      " with generators ",
      termList(part.generators, 8),
    ]),
    entry("Saturated", variablesOf(saturated)),
    entry("Separators", separators),
  ]);
}

function nameList(names) {
  const most = 12;
  const rest = names.length > most ? ` and ${count(names.length - most)} more variables` : "";
  return [element("code", termLabel(names.slice(0, most))), rest];
}

function componentDetails(structure, open) {
  const summary = element("summary", counted(structure.components.length, "prime component"));
  return Object.assign(element("details", summary, componentList(structure)), { open });
}

// `isUpperBound` is for probabilities that are shares of too few models.
function modelsSection({ result, structures }, { isUpperBound = false } = {}) {
  const { models } = result;
  const hasEvidence = hasAny(models, "log_evidence");
  const isShort = interactionsOf(models[0]).length <= 3;
  const describe = (model, rank) => {
    if (rank === 0 || isShort) {
      return generatorList(model);
    }
    const [gained, lost] = [
      generatorsMissingFrom(model, models[0]),
      generatorsMissingFrom(models[0], model),
    ];
    return [termList(gained, 6, "+"), " ", termList(lost, 6, "−")];
  };
  const columns = [
    numberColumn("", ({ rank }) => count(rank + 1)),
    textColumn("Generators", ({ model, rank }) => [
      describe(model, rank),
      componentDetails(structures[rank], rank === 0),
    ]),
    numberColumn("Probability", ({ model }) =>
      isUpperBound ? `≤${fixed(model.probability, 3)}` : probability(model.probability),
    ),
    numberColumn("SE", ({ model }) => fixed(model.probability_se, 3)),
    hasEvidence && numberColumn("Log evidence", ({ model }) => fixed(model.log_evidence, 2)),
    hasEvidence && wordColumn("Grade", ({ model }) => model.grade),
  ];
  const grades = [...new Set(models.map((model) => gradeMeanings[model.grade]))];
  const share = d3.sum(models, (model) => model.probability);
  return section(
    "models",
    "Top models",
    paragraph(
      `${models.length === 1 ? "This model holds" : `These ${models.length} models hold`}`,
      `${isUpperBound ? "at most " : ""}${share < 1e-4 ? "less than 0.01%" : percent(share)} of the probability.`,
      "Every variable has its main effect.",
      !isShort &&
        "After the first, + and − mark the generators that a model gains and loses against it.",
    ),
    table(
      models.map((model, rank) => ({ model, rank })),
      columns,
    ),
    note(
      "A prime component is a part of the model that no separator splits further.",
      hasEvidence
        ? `The grade ${grades.join("; ")}.`
        : "With incomplete data a model's evidence has no closed form, so its probability comes from the chains.",
    ),
  );
}
