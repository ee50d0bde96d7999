import { ask } from "../api.js";
import { advice, countOf, element, formatCount, formatReal, notesOf, shortName, smallPrint } from "../dom.js";
import { allOf, equals } from "../filters.js";
import { go } from "../state.js";
import { formatValue, linesAddress, valueIn } from "../table.js";
import { commandOf, exports, toolbar } from "../toolbar.js";

// A bar for each stretch that has hits, darker where it has more. A click leads to the first line of
// the nearest bar.
function strip({ bins }, label, addressOfLine) {
  const click = ({ offsetX, target }) => {
    const place = (offsetX / target.clientWidth) * bins.length - 0.5;
    const distances = bins.map((count, at) => (count ? Math.abs(at - place) : Infinity));
    const nearest = distances.indexOf(Math.min(...distances));
    go(addressOfLine(bins.slice(0, nearest).reduce((sum, count) => sum + count, 0)));
  };
  const canvas = element("canvas",
    { width: bins.length, height: 1, role: "img", "aria-label": `Where the hits are in ${label}`, click });
  const pen = canvas.getContext("2d");
  const most = Math.max(...bins);
  pen.fillStyle = getComputedStyle(document.body).getPropertyValue("--accent");
  bins.forEach((count, at) => {
    pen.globalAlpha = count && 0.25 + (0.75 * count) / most;
    pen.fillRect(at, 0, 1, 1);
  });
  return canvas;
}

function plotRow(row, state, corpus) {
  const drill = allOf(state.drill, row.document && equals("document", row.document));
  const lines = (changes) => linesAddress(state, { drill, sort: "", sample: "", ...changes });
  const addressOfLine = (line) => lines({ page: Math.floor(line / corpus.page_rows), line: line % corpus.page_rows });
  return element("tr", {},
    element("td", { class: "document" },
      element("a", { href: lines(), title: row.document }, row.document ? shortName(row.document) : element("b", {}, "All"))),
    element("td", { class: "strip" }, strip(row, row.document ?? "the corpus", addressOfLine)),
    element("td", {}, formatCount(row.hits)),
    element("td", {}, formatReal((1e6 * row.hits) / row.tokens)));
}

async function show({ state, request, corpus }) {
  const [plot, list] = await Promise.all([ask("plot", request), ask("list", request)]);
  if (plot.whole.hits === 0) return [advice("No hits."), notesOf(list.notes)];
  const measure = (name) => formatValue(valueIn(list.rows[0], list, name), { name });
  const headings = ["Document", "From start to end", "Hits", "Per million"];
  return [
    toolbar(`${countOf(plot.whole.hits, "hit")} in ${countOf(plot.total, "document")}`,
      element("span", {}, `DP ${measure("dp")} · Juilland’s D ${measure("juilland_d")}`),
      exports({ ...request, parts: "on" })),
    notesOf(list.notes),
    element("table", { class: "list plot" },
      element("thead", {}, element("tr", {}, headings.map((title) => element("th", {}, title)))),
      element("tbody", {}, [plot.whole, ...plot.documents].map((row) => plotRow(row, state, corpus)))),
    plot.total > plot.documents.length &&
      smallPrint(`These are the ${plot.documents.length} with the most hits. An export has them all.`),
    smallPrint(list.method),
    commandOf(list.command),
  ];
}

export const dispersion = {
  name: "dispersion", title: "Dispersion", needsQuery: true, show,
  controls: ["mode", "with_word", "without", "span"],
};
