import { ask, link, toolbar } from "./api.js";
import { countOf, element, formatCount, shortName } from "./dom.js";
import { formatValue } from "./lists.js";

// A bar for each stretch that has hits, darker where it has more.
function strip(row, label) {
  const canvas = element("canvas",
    { width: row.bins.length, height: 1, role: "img", "aria-label": `Where the hits are in ${label}` });
  const pen = canvas.getContext("2d");
  const most = Math.max(...row.bins);
  pen.fillStyle = getComputedStyle(document.body).getPropertyValue("--accent");
  row.bins.forEach((count, at) => {
    pen.globalAlpha = count && 0.25 + (0.75 * count) / most;
    pen.fillRect(at, 0, 1, 1);
  });
  return canvas;
}

function plotRow(row, name) {
  return element("tr", {},
    element("td", { class: "document" }, name),
    element("td", { class: "strip" }, strip(row, row.document ?? "the corpus")),
    element("td", {}, formatCount(row.hits)),
    element("td", {}, formatValue((1e6 * row.hits) / row.tokens, {})));
}

export async function showPlot(state) {
  const [plot, list] = await Promise.all([ask("plot", state), ask("list", state)]);
  if (plot.whole.hits === 0) return [element("p", { class: "empty" }, "No hits.")];
  const measure = (name) => {
    const at = list.columns.findIndex((column) => column.name === name);
    return formatValue(list.rows[0].values[at - 1], { name });
  };
  const toLines = ({ document }) =>
    link(state, { view: "", where: `document="${document.replace(/[^\p{L}\p{N}/_ #-]/gu, ".")}"` },
      { title: document }, shortName(document));
  const headings = ["Document", "From start to end", "Hits", "Per million"];
  return [
    toolbar(`${countOf(plot.whole.hits, "hit")} in ${countOf(plot.total, "document")}`,
      { ...state, parts: "on" },
      element("span", {}, `DP ${measure("dp")} · Juilland’s D ${measure("juilland_d")}`)),
    element("p", { class: "method" }, list.method),
    element("table", { class: "list plot" },
      element("thead", {}, element("tr", {}, headings.map((title) => element("th", {}, title)))),
      element("tbody", {},
        plotRow(plot.whole, element("b", {}, "All")),
        plot.documents.map((row) => plotRow(row, toLines(row))))),
    plot.total > plot.documents.length &&
      element("p", { class: "method" },
        `These are the ${plot.documents.length} with the most hits. An export has them all.`),
  ];
}
