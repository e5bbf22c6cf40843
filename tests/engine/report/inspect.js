// Looks at the report in each frame as a reader would, and leaves its findings as JSON.

// Presses a figure's button, and catches the file in place of the download.
function save(view, figure) {
  const file = {};
  view.Blob = class extends Blob {
    constructor(parts, options) {
      super(parts, options);
      file.xml = parts.join("");
    }
  };
  view.HTMLAnchorElement.prototype.click = function () {
    file.name = this.download;
  };
  [...figure.querySelectorAll("button")]
    .find((button) => button.textContent === "Save SVG")
    .click();
  return file;
}

function overlapCount(boxes) {
  const overlap = (a, b) =>
    a.left < b.right - 2 && b.left < a.right - 2 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  return boxes.flatMap((box, index) =>
    boxes.slice(index + 1).filter((other) => overlap(box, other)),
  ).length;
}

function inspectFigure(view, figure) {
  const { name, xml } = save(view, figure);
  const saved = new DOMParser().parseFromString(xml, "image/svg+xml");
  const frame = figure.querySelector("svg").getBoundingClientRect();
  const labels = [...figure.querySelectorAll("svg text:not([stroke])")].map((text) =>
    text.getBoundingClientRect(),
  );
  const isInside = (box) =>
    box.left >= frame.left - 2 &&
    box.right <= frame.right + 2 &&
    box.top >= frame.top - 2 &&
    box.bottom <= frame.bottom + 2;
  return [
    name,
    {
      parses: !saved.querySelector("parsererror") && saved.documentElement instanceof SVGSVGElement,
      has_bad_number: /NaN|Infinity|undefined/.test(xml),
      foreign_elements: saved.querySelectorAll("script, img, b, a").length,
      texts: [...saved.querySelectorAll("text")].map((text) => text.textContent),
      lines: [...saved.querySelectorAll("line > title")].map((title) => title.textContent),
      clipped_labels: labels.filter((box) => !isInside(box)).length,
      overlapping_labels: overlapCount(labels),
    },
  ];
}

function inspect(view) {
  const page = view.document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  return {
    title: page.title,
    order: all("section").map((section) => section.id),
    sections: Object.fromEntries(all("section").map((section) => [section.id, section.innerText])),
    figures: Object.fromEntries(all("figure").map((figure) => inspectFigure(view, figure))),
    scripts: page.scripts.length,
    foreign_elements: all("main script, img, b, [src], [href]:not(nav a, link)").length,
    requests: view.performance.getEntriesByType("resource").length,
    overflows: page.documentElement.scrollWidth > view.innerWidth,
    footer: page.querySelector("footer").textContent,
  };
}

addEventListener("load", () => {
  const findings = [...document.querySelectorAll("iframe")].map((frame) =>
    inspect(frame.contentWindow),
  );
  const output = document.createElement("output");
  // So that dumping the page changes nothing in it.
  output.textContent = JSON.stringify(findings).replace(
    /[<>&\u007f-\uffff]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  document.body.replaceChildren(output);
});
