// The probability of every pair, as a matrix.

const mostInHeatMap = 120;
const heat = d3.scaleLinear([0, 0.5, 1], ["#f1f4f7", "#7fb2d9", "#083e6b"]);

// Depth first along the likeliest edges, which brings related variables near the diagonal.
function relatedOrder(names, edges) {
  const neighbours = new Map(names.map((name) => [name, []]));
  for (const { variables, status } of d3.sort(edges, (edge) => edge.probability)) {
    if (status !== "absent") {
      neighbours.get(variables[0]).push(variables[1]);
      neighbours.get(variables[1]).push(variables[0]);
    }
  }
  const order = new Set();
  const stack = d3.sort(d3.reverse(names), (name) => neighbours.get(name).length);
  while (stack.length > 0) {
    const name = stack.pop();
    if (!order.has(name)) {
      order.add(name);
      stack.push(...neighbours.get(name));
    }
  }
  return [...order];
}

function drawHeatKey(svg, left, top) {
  for (const step of d3.range(21)) {
    draw(svg, "rect", {
      x: left + 8 * step,
      y: top,
      width: 8.5,
      height: 10,
      fill: heat(step / 20),
    });
  }
  for (const value of [0, 0.5, 1]) {
    write(svg, left + 4 + 160 * value, top + 20, count(value), {
      "text-anchor": "middle",
      "font-size": 11,
    });
  }
  write(svg, left + 180, top + 5, "Posterior probability");
}

function drawHeatMap(names, edges) {
  const size = Math.max(8, Math.min(56, Math.floor(820 / names.length)));
  const fontSize = Math.min(13, size);
  const texts = names.map((name) => label(name, 24));
  const margin = widest(texts, fontSize) + 12;
  const isUpright = margin - 8 <= size;
  const top = isUpright ? 24 : margin;
  const side = size * names.length;
  const svg = newDrawing(margin + Math.max(side, 310) + 8, top + side + 46);
  const grid = draw(svg, "g", {
    transform: `translate(${Math.round(margin)},${Math.round(top)})`,
    "font-size": fontSize,
  });
  draw(grid, "rect", { width: side, height: side, fill: heat(0) });
  // Guides for the eye, across a large matrix.
  for (const place of names.length > 30 ? d3.range(10 * size, side, 10 * size) : []) {
    draw(grid, "path", { d: `M${place},0V${side}M0,${place}H${side}`, stroke: "#d3d9df" });
  }
  const fill = (row, column, colour) =>
    draw(grid, "rect", {
      x: size * column,
      y: size * row,
      width: size,
      height: size,
      fill: colour,
      stroke: "white",
      "stroke-width": size / 30,
    });

  texts.forEach((text, index) => {
    const middle = size * (index + 0.5);
    write(grid, -6, middle, text, { "text-anchor": "end" });
    if (isUpright) {
      write(grid, middle, -12, text, { "text-anchor": "middle" });
    } else {
      write(grid, 6, middle, text, { transform: "rotate(-90)" });
    }
    fill(index, index, "white");
  });
  const places = new Map(names.map((name, index) => [name, index]));
  for (const edge of edges.filter(({ variables }) => variables.every((name) => places.has(name)))) {
    const ends = edge.variables.map((name) => places.get(name));
    for (const [row, column] of [ends, d3.reverse(ends)]) {
      explain(
        fill(row, column, heat(edge.probability)),
        `${pairLabel(edge.variables)}: ${probability(edge.probability)}`,
      );
      if (size >= 36) {
        write(grid, size * (column + 0.5), size * (row + 0.5), fixed(edge.probability, 2), {
          "text-anchor": "middle",
          "font-size": 12,
          "pointer-events": "none",
          fill: edge.probability > 0.65 ? "white" : colours.ink,
        });
      }
    }
  }
  drawHeatKey(svg, margin, top + side + 14);
  return svg;
}

function heatMapFigure(names, edges) {
  const isReordered = names.length > mostOnRing;
  const shown = isReordered ? relatedOrder(names, edges).slice(0, mostInHeatMap) : names;
  return figure(
    "heat-map",
    drawHeatMap(shown, edges),
    "The posterior probability of each edge.",
    isReordered && "Related variables are placed together.",
    shown.length < names.length &&
      `It shows ${shown.length} of the ${count(names.length)} variables, starting from the best connected.`,
  );
}
