// Names and numbers as a reader sees them.

// Characters that XML forbids, that cannot be seen, or that would reorder the text around them.
const unprintable = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\ufeff\ufffe\uffff]/gu;
const rightToLeft =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function printable(text) {
  return text.replace(
    unprintable,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

// A name or level. It is cut in the middle, since long names often differ only at their ends.
function label(text, width = 60) {
  const letters = [...printable(text)];
  if (letters.length > width) {
    letters.splice(Math.ceil(width / 2), letters.length - width + 1, "…");
  }
  const shown = letters.join("");
  return rightToLeft.test(shown) ? `\u2068${shown}\u2069` : shown;
}

// A name in a list of names, in quotes if it could be taken for the list's punctuation.
function listedLabel(text, width) {
  return /[,[\]]/.test(text) ? `"${label(text, width)}"` : label(text, width);
}

const termLabel = (names, width) => `[${names.map((name) => listedLabel(name, width)).join(", ")}]`;
const pairLabel = (names, width) => names.map((name) => label(name, width)).join(" – ");

// From pairs of a variable and its level.
function cellLabel(entries, width) {
  return entries
    .map(([name, level]) => `${label(name, width)} = ${label(level, width)}`)
    .join(", ");
}

const patternLabel = (pattern, width) => cellLabel(Object.entries(pattern), width);

function inWords(items, most = Infinity, total = items.length) {
  const shown = items.slice(0, most);
  if (total > shown.length) {
    shown.push(`${count(total - shown.length)} more`);
  }
  if (shown.length < 3) {
    return shown.join(" and ");
  }
  return `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

const sentences = (...parts) => parts.filter(Boolean).join(" ");

// JSON has null for a number that is undefined or infinite.
const orDash = (format) => (value) => (Number.isFinite(value) ? format(value) : "–");
const fixed = (value, digits) => orDash(d3.format(`,.${digits}f`))(value);
const count = orDash((value) => d3.format(value < 1e15 ? ",.2~f" : ".3~e")(value));
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const percent = (share) => `${d3.format(".2~r")(100 * share)}%`;

const rounded = orDash((value) => {
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-4)) {
    return d3.format(".2~e")(value);
  }
  return d3.format(size >= 100 ? ",.0f" : ".3~r")(value);
});

// An estimate never reads as a certainty.
const probability = orDash((value) => {
  if (value > 0.9995) {
    return ">0.999";
  }
  return value < 0.0005 ? "<0.001" : value.toFixed(3);
});

const interval = ({ lower, upper }, format = rounded) => `${format(lower)} to ${format(upper)}`;
