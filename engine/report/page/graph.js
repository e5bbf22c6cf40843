// The graph of the variables.

const edgeStyles = {
  absent: { stroke: colours.absent, "stroke-width": 1, "stroke-dasharray": "1.5 4" },
  undecided: { stroke: colours.undecided, "stroke-width": 2, "stroke-dasharray": "7 4" },
  present: { stroke: colours.present, "stroke-width": 3 },
};

function drawEdge(layer, { source, target, status, probability: value, variables }, isRing) {
  const style = edgeStyles[status];
  const weight = (status === "undecided" ? 0.5 + value : 1) * (isRing ? 1 : 0.7);
  const line = draw(layer, "line", {
    x1: source.x,
    y1: source.y,
    x2: target.x,
    y2: target.y,
    ...style,
    "stroke-width": weight * style["stroke-width"],
  });
  explain(line, pairLabel(variables) + (value === undefined ? "" : `: ${probability(value)}`));
  return line;
}

const halo = {
  stroke: "white",
  "stroke-width": 4,
  "stroke-linejoin": "round",
  "text-anchor": "middle",
};

// The halo is a text of its own, since some editors ignore paint-order.
function writeWithHalo(layer, x, y, text, attributes) {
  write(layer, x, y, text, { ...attributes, ...halo, fill: "white" });
  write(layer, x, y, text, { ...attributes, "text-anchor": "middle" });
}

function writeEdgeProbability(layer, link, links) {
  const { x, y } = clearestPoint(
    link,
    links.filter((other) => other.status !== "absent"),
  );
  draw(layer, "rect", { x: x - 15, y: y - 8, width: 30, height: 16, rx: 4, fill: "white" });
  write(layer, x, y, fixed(link.probability, 2), { fill: "#7a4800", "text-anchor": "middle" });
}

function highlightOnHover(nodes, links) {
  const fadeAllBut = (node) => {
    const own = new Set(
      links.filter((link) => link.status !== "absent" && [link.source, link.target].includes(node)),
    );
    const near = new Set([node, ...[...own].flatMap((link) => [link.source, link.target])]);
    links.forEach((link) => link.shape.classed("faded", node && !own.has(link)));
    nodes.forEach((other) => other.shape.classed("faded", node && !near.has(other)));
  };
  for (const node of nodes) {
    node.shape
      .on("pointerenter", () => fadeAllBut(node))
      .on("pointerleave", () => fadeAllBut(null));
  }
}

// Edges have `variables`, a `status`, and perhaps a `probability`. `legend` names the statuses.
function drawGraph(names, edges, { isRing, legend = [] }) {
  const [fontSize, radius] = isRing ? [15, 8] : [12, 4.5];
  const nodes = names.map((name) => {
    const text = label(name, isRing ? 30 : 22);
    return { name, text, width: textWidth(text, fontSize) + 6 };
  });
  const byName = d3.index(nodes, (node) => node.name);
  const links = d3
    .sort(edges, (edge) => edge.probability)
    .map((edge) => {
      const [source, target] = edge.variables.map((name) => byName.get(name));
      return { ...edge, source, target };
    });
  const bounds = layOutGraph(nodes, links, { isRing, radius, labelHeight: fontSize + 1 });

  const width = Math.max(bounds.width + 24, 640);
  const svg = newDrawing(width, bounds.height + (legend.length > 0 ? 60 : 24));
  const shift = [(width - bounds.width) / 2 - bounds.left, 12 - bounds.top];
  const layer = draw(svg, "g", { transform: `translate(${shift.map(Math.round)})` });
  links.forEach((link) => (link.shape = drawEdge(layer, link, isRing)));
  const undecided = links.filter((link) => link.status === "undecided");
  if (isRing && undecided.length <= 12) {
    undecided.forEach((link) => writeEdgeProbability(layer, link, links));
  }
  for (const node of nodes) {
    node.shape = layer.append("g");
    draw(node.shape, "circle", {
      cx: node.x,
      cy: node.y,
      r: radius,
      stroke: "white",
      "stroke-width": 1.5,
    });
    writeWithHalo(node.shape, node.box.x, node.box.y, node.text, { "font-size": fontSize });
    explain(node.shape, label(node.name, 500));
  }
  const entries = legend.map(([status, text]) => ({ text, stroke: edgeStyles[status] }));
  const legendWidth = d3.sum(entries, ({ text }) => 52 + textWidth(text)) - 20;
  drawLegend(svg, (width - legendWidth) / 2, bounds.height + 44, entries);
  highlightOnHover(nodes, links);
  return svg;
}

// Beyond a ring, absent edges are left out, and variables without an edge are only listed.
function graphFigure(fileName, names, edges, legend, ...caption) {
  if (names.length <= mostOnRing) {
    return figure(fileName, drawGraph(names, edges, { isRing: true, legend }), ...caption);
  }
  const drawn = edges.filter((edge) => edge.status !== "absent");
  const joined = new Set(drawn.flatMap((edge) => edge.variables));
  if (joined.size === 0) {
    return paragraph("There is no edge to draw.");
  }
  const options = { isRing: false, legend: legend.filter(([status]) => status !== "absent") };
  const alone = names.filter((name) => !joined.has(name)).map((name) => label(name));
  return [
    figure(
      fileName,
      drawGraph(
        names.filter((name) => joined.has(name)),
        drawn,
        options,
      ),
      ...caption,
    ),
    alone.length > 0 && note(`Without an edge, and not drawn: ${inWords(alone, 40)}.`),
  ];
}
