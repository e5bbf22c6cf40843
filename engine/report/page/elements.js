// The parts of the page. Strings only ever become text nodes, so no name can act as markup.

// `tag` may carry classes: "p.note". Children are nested lists of nodes and strings; false, null
// and the like are left out.
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length > 0) {
    node.classList.add(...classes);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const paragraph = (...parts) => element("p", sentences(...parts));
const note = (...parts) => element("p.note", sentences(...parts));
const bullets = (items) =>
  element(
    "ul",
    items.filter(Boolean).map((item) => element("li", item)),
  );
const banner = (kind, text) => element(`p.banner.${kind}`, printable(text));
const warningBanners = (warnings) => warnings.map((warning) => banner("warning", warning));
const tag = (kind, text = kind) => element(`span.tag.${kind}`, text);

function button(text, action) {
  return Object.assign(element("button", text), { type: "button", onclick: action });
}

function section(id, heading, ...children) {
  return Object.assign(element("section", element("h2", heading), children), { id });
}

function probabilityBar(value) {
  const filled = element("span");
  filled.style.width = `${100 * value}%`;
  return [element("span.bar", filled), element("span.estimate", probability(value))];
}

// Shows the first items, and the rest on request.
function abridged(items, most) {
  if (items.length <= most + 2) {
    return items;
  }
  const rest = items.slice(most);
  const more = button(`${count(rest.length)} more`, () => more.replaceWith(...rest));
  return [...items.slice(0, most), more];
}

function termList(terms, most = 14, sign = "") {
  return abridged(
    terms.map((term) => element("code.term", sign + termLabel(term))),
    most,
  );
}

// Each column says what its cells hold, given a row.
const textColumn = (heading, cell) => ({ heading, cell, kind: "text" });
const wordColumn = (heading, cell) => ({ heading, cell, kind: "word" });
const numberColumn = (heading, cell) => ({ heading, cell, kind: "number" });

const hasAny = (rows, key) => rows.some((row) => row[key] !== null);

// A long table starts short. `keywords` gives the text of a row that the filter searches.
function table(rows, allColumns, { most = 15, keywords } = {}) {
  const columns = allColumns.filter(Boolean);
  const line = (kind, contents) =>
    element(
      "tr",
      columns.map((column) => element(`${kind}.${column.kind}`, contents(column))),
    );
  const body = element("tbody");
  const filter = Object.assign(element("input"), { type: "search", placeholder: "Filter" });
  const status = element("span.note");
  let limit = rows.length <= most + 5 ? rows.length : most;
  const more = button("Show more", () => {
    limit *= 5;
    fill();
  });

  function fill() {
    const wanted = filter.value.toLowerCase();
    const matches = wanted
      ? rows.filter((row) => keywords(row).toLowerCase().includes(wanted))
      : rows;
    const shown = matches.slice(0, limit);
    body.replaceChildren(...shown.map((row) => line("td", (column) => column.cell(row))));
    status.textContent = `${count(shown.length)} of ${counted(matches.length, "row")}`;
    more.hidden = shown.length === matches.length;
  }

  filter.setAttribute("aria-label", "Filter the rows");
  filter.oninput = fill;
  fill();
  const head = element(
    "thead",
    line("th", (column) => column.heading),
  );
  return [
    element("div.scroll", element("table", head, body)),
    limit < rows.length && element("div.controls", keywords && filter, more, status),
  ];
}

function showPage(title, subtitle, allSections) {
  const sections = allSections.filter(Boolean);
  const links = sections.map((part) =>
    Object.assign(element("a", part.firstChild.textContent), {
      href: `#${part.id}`,
      // In a notebook's frame, following the link would load the notebook itself.
      onclick: (event) => {
        event.preventDefault();
        part.scrollIntoView();
      },
    }),
  );
  document.title = `${title} · primejump`;
  const header = element("header", element("h1", title), note(subtitle), element("nav", links));
  document.querySelector("main").append(header, ...sections);
}
