// The chains' traces and diagnostics.

function traceFigure(fileName, traces, key, axisOf, title, caption) {
  const values = traces.flatMap((trace) => trace[key]).filter(Number.isFinite);
  if (values.length === 0) {
    return null;
  }
  const last = d3.max(traces, (trace) => trace.draw.at(-1));
  const x = wholeAxis([0, last], "Saved draw, after warm-up");
  const y = axisOf(values, title);
  const svg = newChart(x, y, { height: 230 });
  traces.forEach((trace, chain) => {
    const points = d3.zip(trace.draw, trace[key]).filter(([, value]) => Number.isFinite(value));
    const style = { stroke: seriesColours[chain], "stroke-opacity": 0.7 };
    drawLine(
      svg,
      points.map(([number, value]) => [x.scale(number), y.scale(value)]),
      style,
    );
  });
  const legend = traces.map((_, chain) => ({
    text: `Chain ${chain + 1}`,
    stroke: { stroke: seriesColours[chain] },
  }));
  drawLegend(svg, pageWidth - 10 - 94 * traces.length, 10, legend);
  return figure(fileName, svg, caption);
}

function tracesSection({ result, traces }) {
  const { diagnostics } = result;
  if (result.sampler === "enumerate") {
    const scored = counted(diagnostics.models_weighed, "model was", "models were");
    return section(
      "traces",
      "Traces",
      paragraph(`There are no chains to trace: ${scored} scored one by one.`),
    );
  }
  const columns = [
    numberColumn("Chains", (row) => count(row.chains)),
    numberColumn("Steps per chain", (row) => count(row.steps)),
    numberColumn("Of which warm-up", (row) => count(row.warmup_steps)),
    numberColumn("Accepted", (row) => percent(row.acceptance_rate)),
    numberColumn("Largest R-hat", (row) => fixed(row.max_rhat, 3)),
    numberColumn("Smallest ESS", (row) => fixed(row.min_ess, 0)),
    numberColumn("Largest SE", (row) => fixed(row.max_se, 4)),
  ];
  return section(
    "traces",
    "Traces",
    table([diagnostics], columns),
    traceFigure(
      "trace-log-posterior",
      traces,
      "log_posterior",
      linearAxis,
      "Log posterior",
      sentences(
        result.sampler === "joint"
          ? "The logarithm of each drawn model's share of the visits."
          : "The chains' target, up to a constant.",
        "Chains that agree overlap, and show no trend.",
      ),
    ),
    traceFigure(
      "trace-edges",
      traces,
      "edge_count",
      wholeAxis,
      "Edges",
      "The number of edges in each drawn model.",
    ),
    traces.length > 0 &&
      traces.length < diagnostics.chains &&
      note(`The first ${traces.length} chains are drawn.`),
  );
}
