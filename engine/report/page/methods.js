// The methods paragraph. Every sentence depends on what the run did.

const references = {
  prior: "Liu, J. and Massam, H. The conjugate prior for discrete hierarchical log-linear models.",
  conditional: "Kim, S.-H. Conditional log-linear structures for log-linear modelling.",
};

const setting = d3.format(".6~g");

function describeSpace({ result: { data, space, version }, settings }) {
  const terms = (list) =>
    inWords(
      list.map((term) => termLabel(term)),
      10,
    );
  return sentences(
    `We analysed ${counted(data.n, "case")} on ${counted(data.variables.length, "categorical variable")} by Bayesian selection among ${space} log-linear models, using primejump ${version}.`,
    settings.max_order &&
      `Interactions were limited to ${counted(settings.max_order, "variable")}.`,
    settings.require.length > 0 && `Every model included ${terms(settings.require)}.`,
    settings.forbid.length > 0 && `No model included ${terms(settings.forbid)}.`,
  );
}

function describeSizePrior({ shape, rate }) {
  if (rate > 0) {
    return `a negative binomial prior, from a gamma distribution on its mean with shape ${shape} and rate ${rounded(rate)}`;
  }
  return `a prior proportional to ${shape === 0 ? "1/N" : "1/(N(N − 1))"}`;
}

function describeHoles({ result: { data }, settings }) {
  const zeros = data.structural_zeros.map((pattern) => `{${patternLabel(pattern)}}`);
  return sentences(
    data.rows_dropped > 0 &&
      `${counted(data.rows_dropped, "row of the data was", "rows of the data were")} left out.`,
    data.incomplete_cases > 0 &&
      `${counted(data.incomplete_cases, "incomplete case was", "incomplete cases were")} kept, and the missing values were integrated out, assuming that they are missing at random.`,
    zeros.length > 0 && `Cells with ${inWords(zeros, 5)} were structural zeros.`,
    data.unobserved &&
      sentences(
        `Cells with ${patternLabel(data.unobserved)} were unobserved, and the population size N had ${describeSizePrior(settings.population)}.`,
        settings.population.all_lists_term
          ? "Models could include the interaction of all the lists, which the data do not identify."
          : "The interaction of all the lists was excluded.",
      ),
  );
}

function describeParameterPrior({ result, settings }) {
  if (settings.score === "pseudo") {
    return "Graphs were scored by a marginal pseudo-likelihood, the product over the variables of the Dirichlet-multinomial evidence of each given its neighbours, with 1/2 per cell; probabilities are therefore pseudo-posterior ones.";
  }
  const even = `spread evenly over the ${result.data.structural_zeros.length > 0 ? "possible " : ""}cells`;
  const shaped = `shaped by prior information on ${inWords(
    settings.prior_blocks.map((term) => termLabel(term)),
    5,
  )}`;
  return `The parameters had the conjugate prior of Liu and Massam, with a prior table of total weight ${setting(settings.alpha)} ${settings.prior_blocks.length > 0 ? shaped : even}.`;
}

function describeModelPrior({ result: { space }, settings }) {
  const { kind, parameters } = settings.model_prior;
  const [first, second] = parameters.map(setting);
  const q =
    kind === "beta_binomial"
      ? `q following a Beta(${first}, ${second}) distribution`
      : `q = ${first}`;
  if (kind === "custom") {
    return "The models had a prior of our own.";
  }
  if (
    kind === "uniform" ||
    (kind === "inclusion_probability" && parameters[0] === 0.5 && space !== "hierarchical")
  ) {
    return "All models were equally probable a priori.";
  }
  return space === "hierarchical"
    ? `A model's prior weight had a factor q for each interaction that it included and 1 − q for each minimal one that it lacked, with ${q}.`
    : `A model's prior weight had a factor q for each edge that it included and 1 − q for each that it lacked, with ${q}.`;
}

const describeSetting = (report) =>
  sentences(
    describeSpace(report),
    describeHoles(report),
    describeParameterPrior(report),
    describeModelPrior(report),
  );

function describeEvidence({ result, settings }) {
  if (settings.score === "pseudo") {
    return null;
  }
  let subject = "Marginal likelihoods";
  if (result.sampler === "joint") {
    subject = "The prior's normalising constants";
  } else if (result.data.incomplete_cases > 0) {
    subject += " of the completed tables";
  }
  if (result.space === "decomposable" && result.data.structural_zeros.length === 0) {
    return `${subject} were computed in closed form.`;
  }
  const approximated = `${subject} were factorised over prime components, and computed exactly for saturated components and otherwise by a corrected Laplace approximation.`;
  const verified = result.diagnostics?.integrals_verified;
  const unverified = result.unverified_probability;
  return sentences(
    approximated,
    verified > 0 &&
      `The ${counted(verified, "integral")} that mattered most ${verified === 1 ? "was" : "were"} then measured by quadrature or Monte Carlo, and the models reweighted.`,
    unverified >= 0.001 &&
      `Models that were left with the approximation held ${percent(unverified)} of the posterior probability.`,
  );
}

function describeSampler({ result, settings }) {
  const { diagnostics } = result;
  if (result.sampler === "enumerate") {
    const scored = counted(diagnostics.models_weighed, "model");
    return result.stop_reason === "enumerated" || result.converged
      ? `The posterior was computed by enumerating all ${scored}.`
      : `The posterior was computed from an enumeration of ${scored}.`;
  }
  let sampler = "a Metropolis–Hastings sampler over models, with the parameters integrated out";
  if (result.sampler === "joint") {
    sampler = "a reversible-jump sampler over models and their parameters";
  } else if (result.data.incomplete_cases > 0) {
    sampler =
      "a Metropolis–Hastings sampler over models and missing values, with the parameters integrated out";
  }
  return sentences(
    `We ran ${counted(diagnostics.chains, "chain")} (seed ${settings.seed}) of ${sampler}, for ${counted(diagnostics.steps, "step")} per chain, of which ${diagnostics.warmup_steps < diagnostics.steps ? count(diagnostics.warmup_steps) : "all"} were warm-up.`,
    diagnostics.temperatures.length > 1 &&
      `Parallel tempering used ${diagnostics.temperatures.length} temperatures.`,
    diagnostics.max_rhat !== null &&
      diagnostics.min_ess !== null &&
      `The largest rank-normalised split R-hat was ${fixed(diagnostics.max_rhat, 3)}, and the smallest bulk effective sample size ${fixed(diagnostics.min_ess, 0)}.`,
  );
}

function describeRun(report) {
  const { result, thresholds, tally } = report;
  const { diagnostics, sensitivity } = result;
  return sentences(
    describeSetting(report),
    describeEvidence(report),
    describeSampler(report),
    diagnostics.oversized_models > 0 && "Models that were too large to score were excluded.",
    diagnostics.max_se > 0 &&
      `The largest standard error of an inclusion probability was ${d3.format(".2~r")(diagnostics.max_se)}.`,
    !result.converged &&
      (result.stop_reason === "interrupted"
        ? "The run was interrupted."
        : "The run did not meet its convergence criteria."),
    `We call an association present if its posterior probability is at least ${thresholds.present}, and absent if it is at most ${thresholds.absent}.`,
    result.odds_ratios &&
      `Effects were averaged over models using ${counted(tally.parameter_draws, "posterior draw")}, and are given as medians with central 95% intervals.`,
    sensitivity?.searches.length > 1 &&
      `The search was repeated with a prior weight of ${inWords(sensitivity.searches.slice(1).map((search) => setting(search.alpha)))}.`,
  );
}

function methodsSection(text, cited) {
  const quotation = element(
    "blockquote",
    paragraph(text),
    cited.map((key) => note(references[key])),
  );
  const copy = button("Copy", () => {
    // The clipboard's own interface is closed to frames and to pages served over plain HTTP.
    getSelection().selectAllChildren(quotation);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
  return section("methods", "Methods", quotation, copy);
}
