// The report of a benchmark. Its plots are those that are saved beside it.

const samplerLabel = (row) => `“${label(row.sampler)}”`;

function benchmarkFinding({ name, samplers }) {
  const leader = (key, pick) =>
    pick(
      samplers.filter((row) => row[key] !== null),
      (row) => row[key],
    );
  const [closest, quickest, truest] = [
    leader("max_error", d3.least),
    leader("ess_per_second", d3.greatest),
    leader("f1", d3.greatest),
  ];
  const who = (row, superlative) =>
    samplers.length > 1
      ? `${samplerLabel(row)} had the ${superlative}`
      : `${samplerLabel(row)} had an`;
  const findings = [
    closest && `${who(closest, "smallest")} edge error (${rounded(closest.max_error)})`,
    quickest &&
      `${who(quickest, "largest")} effective sample size per CPU second (${rounded(quickest.ess_per_second)})`,
    truest && `${who(truest, "highest")} F1 against the true graph (${rounded(truest.f1)})`,
  ].filter(Boolean);
  return `On ${label(name)}, ${findings.length > 0 ? findings.join("; ") : "there was no error or sample size to measure"}.`;
}

function benchmarkConclusion({ tables, warnings, interrupted }) {
  const rows = tables.flatMap((entry) => entry.samplers);
  const [converged, seeds, best] = ["converged", "seeds", "reached_best"].map((key) =>
    d3.sum(rows, (row) => row[key]),
  );
  return section(
    "conclusion",
    "Conclusion",
    element(
      "p.lead",
      `At the largest budget, ${count(best)} of ${counted(seeds, "search", "searches")} reached the best model.`,
    ),
    banner(
      converged === seeds && !interrupted ? "good" : "warning",
      sentences(
        interrupted && "The benchmark was interrupted.",
        `${count(converged)} of ${count(seeds)} converged.`,
      ),
    ),
    warningBanners(warnings),
    bullets(tables.map(benchmarkFinding)),
    note(
      "These are medians over the seeds. A difference within the spread of the thin lines below may be chance.",
    ),
  );
}

function benchmarkTableSection(entry, index) {
  const figureColumn = (heading, key) =>
    hasAny(entry.samplers, key) && numberColumn(heading, (row) => rounded(row[key]));
  const columns = [
    textColumn("Sampler", (row) => label(row.sampler)),
    numberColumn("Converged", (row) => `${row.converged}/${row.seeds}`),
    figureColumn("CPU seconds", "cpu_seconds"),
    figureColumn("Edge error", "max_error"),
    figureColumn("ESS per second", "ess_per_second"),
    numberColumn("Found the best", (row) => `${row.reached_best}/${row.seeds}`),
    figureColumn("After seconds", "seconds_to_best"),
    figureColumn("F1", "f1"),
    figureColumn("False edges", "false_edges"),
  ];
  const plots = entry.plots.map(({ kind, svg }) =>
    figure(`table-${index + 1}-${kind}`, parsedDrawing(svg)),
  );
  return section(
    `table-${index + 1}`,
    label(entry.name),
    paragraph(
      `${counted(entry.n, "case")}, ${counted(entry.variables, "variable")}.`,
      printable(entry.reference),
    ),
    table(entry.samplers, columns),
    plots,
  );
}

function describeBenchmark({ version, tables, seeds, budgets, unit, interrupted }) {
  const samplers = [...new Set(tables.flatMap((entry) => entry.samplers.map(samplerLabel)))];
  const referred = tables.filter((entry) => entry.reference);
  return sentences(
    `We ran ${counted(samplers.length, "configuration")} of primejump ${version} (${inWords(samplers)}) on ${counted(tables.length, "table")}, with ${counted(seeds, "seed")} and budgets of ${inWords(budgets.map(rounded))} ${unit === "steps" ? "steps per chain" : "seconds"}.`,
    "Each search started afresh and ran alone, and its CPU time includes warm-up and any verification.",
    unit === "seconds" &&
      "A search that ended before its time limit was not repeated with a longer one.",
    referred.length > 0 &&
      "The edge error is the largest absolute difference between an edge's probability and its reference value.",
    ...referred.map(
      (entry) => `On ${label(entry.name)}, ${printable(entry.reference).replace(/^E/, "e")}`,
    ),
    "Figures are medians over the seeds.",
    interrupted && "The benchmark was interrupted, so some searches are missing.",
  );
}

function showBenchmark(contents) {
  const report = {
    ...contents,
    tables: contents.tables.filter((entry) => entry.samplers.length > 0),
  };
  showPage(
    "Convergence benchmark",
    `${counted(report.tables.length, "table")} · ${counted(report.seeds, "seed")}`,
    [
      benchmarkConclusion(report),
      ...report.tables.map(benchmarkTableSection),
      report.tables.length > 0 && methodsSection(describeBenchmark(report), []),
    ],
  );
}
