// Charts with axes.

// A domain that holds the values, and has some width even if they are all the same.
function domainOf(values) {
  const [least = 0, most = 0] = d3.extent(values);
  return least < most ? [least, most] : [least - 1, most + 1];
}

// An axis is {scale, title}, and may have `ticks` and their `format`.
function drawAxis(
  parent,
  side,
  { scale, ticks = scale.ticks(6), format = count },
  place,
  gridLength,
) {
  const axis = side(scale)
    .tickValues(ticks)
    .tickFormat(format)
    .tickSize(-gridLength)
    .tickPadding(7);
  const group = draw(parent, "g", { transform: `translate(${place})` }).call(axis);
  group.attr("font-family", null).attr("font-size", 11).select(".domain").remove();
  group.selectAll("line").attr("stroke", colours.grid);
  group.selectAll("text").attr("fill", colours.muted);
}

function drawBottomAxis(svg, axis, top, bottom) {
  drawAxis(svg, d3.axisBottom, axis, [0, bottom], bottom - top);
  write(svg, d3.mean(axis.scale.range()), bottom + 34, axis.title, { "text-anchor": "middle" });
}

// An empty chart. It sets the ranges of the two scales.
function newChart(x, y, { height = 260, right = 30, top = 28 } = {}) {
  const [left, bottom] = [90, height - 46];
  const svg = newDrawing(pageWidth, height);
  x.scale.range([left, pageWidth - right]);
  y.scale.range([bottom, top]);
  drawBottomAxis(svg, x, top, bottom);
  drawAxis(svg, d3.axisLeft, y, [left, 0], pageWidth - right - left);
  write(svg, left, 10, y.title, { "font-weight": "bold" });
  return svg;
}

function linearAxis(values, title) {
  return { scale: d3.scaleLinear(domainOf(values), [0, 1]).nice(), title };
}

function wholeAxis(values, title) {
  const axis = linearAxis(values, title);
  return { ...axis, ticks: axis.scale.ticks(6).filter(Number.isInteger) };
}

// Ticks at 1, 2 and 5 where there is room, and otherwise at some powers of ten.
function logarithmicAxis(values, title) {
  const [least, most] = d3.extent(values);
  const scale = d3.scaleLog([least / 1.1, most * 1.1], [0, 1]);
  const decades = Math.log10(most) - Math.log10(least);
  const powers = d3.range(
    Math.floor(Math.log10(least)),
    Math.log10(most) + 1,
    Math.max(1, Math.ceil(decades / 8)),
  );
  const ticks = d3
    .cross(powers, decades > 3.5 ? [1] : [1, 2, 5], (power, step) => step * 10 ** power)
    .filter((tick) => tick >= scale.domain()[0] && tick <= scale.domain()[1]);
  return {
    scale,
    title,
    ticks: decades < 0.7 ? d3.ticks(...scale.domain(), 5) : ticks,
    format: rounded,
  };
}

function drawLine(svg, points, attributes) {
  const path = points.map((point) => point.map((value) => value.toFixed(1))).join(" ");
  return draw(svg, "polyline", {
    points: path,
    fill: "none",
    "stroke-linejoin": "round",
    ...attributes,
  });
}

// A row is {text, detail, remark, intervals}, with one {lower, median, upper} for each of `series`.
// Intervals that run past the axis end in an arrow.
function intervalChart(rows, axis, { series, reference, remarkHeading }) {
  const [top, rowHeight] = [34, rows.some((row) => row.detail) ? 30 : 24];
  const bottom = top + rowHeight * rows.length;
  const left =
    16 +
    Math.max(
      widest(rows.map((row) => row.text)),
      widest(
        rows.map((row) => row.detail ?? ""),
        10,
      ),
    );
  const width = Math.max(pageWidth, left + 520);
  const svg = newDrawing(width, bottom + 46);
  const x = axis.scale.range([left, width - 100]).clamp(true);
  drawBottomAxis(svg, axis, top, bottom);
  drawLegend(
    svg,
    left,
    12,
    series.map(({ text, colour }) => ({ text, stroke: { stroke: colour } })),
  );
  write(svg, width - 4, top - 8, remarkHeading, { "text-anchor": "end", fill: colours.muted });
  if (reference !== undefined) {
    draw(svg, "line", {
      x1: x(reference),
      x2: x(reference),
      y1: top,
      y2: bottom,
      stroke: colours.muted,
    });
  }
  rows.forEach((row, index) => {
    const y = top + rowHeight * (index + 0.5);
    write(svg, left - 12, row.detail ? y - 5 : y, row.text, { "text-anchor": "end" });
    if (row.detail) {
      write(svg, left - 12, y + 7, row.detail, {
        "text-anchor": "end",
        "font-size": 10,
        fill: colours.muted,
      });
    }
    write(svg, width - 4, y, row.remark, { "text-anchor": "end" });
    row.intervals.forEach((estimate, place) => {
      const offset = 7 * (place - (row.intervals.length - 1) / 2);
      drawInterval(svg, x, y + offset, estimate, series[place].colour);
    });
  });
  return svg;
}

function drawInterval(svg, x, y, estimate, colour) {
  const group = draw(svg, "g", { fill: colour });
  const [x1, x2] = [x(estimate.lower), x(estimate.upper)];
  draw(group, "line", { x1, x2, y1: y, y2: y, stroke: colour, "stroke-width": 2 });
  if (estimate.median >= x.domain()[0] && estimate.median <= x.domain()[1]) {
    draw(group, "circle", { cx: x(estimate.median), cy: y, r: 3.2 });
  }
  if (estimate.lower < x.domain()[0]) {
    draw(group, "path", { d: `M${x1 - 6},${y}l7,-4v8z` });
  }
  if (estimate.upper > x.domain()[1]) {
    draw(group, "path", { d: `M${x2 + 6},${y}l-7,-4v8z` });
  }
  explain(group, `${rounded(estimate.median)} (${interval(estimate)})`);
}
