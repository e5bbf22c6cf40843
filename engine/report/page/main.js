// Draws the page from the JSON that it carries.

const pageContents = JSON.parse(document.getElementById("contents").textContent);
const pageKinds = { run: showRun, conditional: showConditional, benchmark: showBenchmark };
pageKinds[pageContents.kind](pageContents);
