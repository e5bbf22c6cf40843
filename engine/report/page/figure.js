// What all figures share. They are styled by attributes alone, so a saved one looks the same.

const pageWidth = 960;
const fontFamily = "Helvetica, Arial, sans-serif";
const colours = {
  ink: "#1c2530",
  muted: "#59636e",
  grid: "#e6eaee",
  present: "#0b62a4",
  undecided: "#e08a00",
  absent: "#b4bcc5",
};
// Okabe and Ito's colours, which colour-blind readers can tell apart.
const seriesColours = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#000000",
  "#999999",
];

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size = 12) {
  ruler.font = `${size}px ${fontFamily}`;
  return ruler.measureText(text).width;
}

const widest = (texts, size) => d3.max(texts, (text) => textWidth(text, size)) ?? 0;

// Appends an SVG element. Coordinates are rounded, to keep saved files small.
function draw(parent, kind, attributes = {}) {
  const shape = parent.append(kind);
  for (const [key, value] of Object.entries(attributes)) {
    shape.attr(key, typeof value === "number" ? Math.round(100 * value) / 100 : value);
  }
  return shape;
}

function write(parent, x, y, text, attributes = {}) {
  return draw(parent, "text", { x, y, dy: "0.35em", ...attributes }).text(text);
}

const explain = (shape, text) => shape.append("title").text(text);

function newDrawing(width, height) {
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  const svg = draw(d3.create("div"), "svg", {
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    "font-family": fontFamily,
    "font-size": 12,
    fill: colours.ink,
  });
  draw(svg, "rect", { ...size, fill: "white" });
  return svg;
}

// From SVG that the engine wrote.
function parsedDrawing(text) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
  return d3.select(document.importNode(parsed.documentElement, true));
}

// A row of entries, each with a `text` and the `stroke` attributes of its line.
function drawLegend(svg, left, y, entries) {
  let x = left;
  for (const { text, stroke } of entries) {
    draw(svg, "line", { x1: x, x2: x + 26, y1: y, y2: y, "stroke-width": 2.5, ...stroke });
    write(svg, x + 32, y, text);
    x += 52 + textWidth(text);
  }
}

function saveSvg(svg, fileName) {
  const xml = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(svg)}\n`;
  const href = URL.createObjectURL(new Blob([xml], { type: "image/svg+xml" }));
  Object.assign(element("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// `name` becomes the saved file's, so it never holds a user's text.
function figure(name, drawing, ...caption) {
  const svg = drawing.node();
  const text = sentences(...caption);
  drawing.attr("role", "img").attr("aria-label", text || name);
  const enlarge = button("Enlarge", () => {
    enlarge.textContent = whole.classList.toggle("enlarged") ? "Fit to page" : "Enlarge";
    const frame = svg.parentNode;
    frame.scrollTo(
      (frame.scrollWidth - frame.clientWidth) / 2,
      (frame.scrollHeight - frame.clientHeight) / 2,
    );
  });
  const controls = [
    svg.width.baseVal.value > 1.1 * pageWidth && enlarge,
    button("Save SVG", () => saveSvg(svg, `${name}.svg`)),
  ];
  const whole = element(
    "figure",
    element("div.scroll", svg),
    element("figcaption", element("span", text), controls),
  );
  return whole;
}
