import { countOf, element, formatCount, formatReal, notesOf, smallPrint } from "./dom.js";
import { NEW_VIEW, changed, link } from "./state.js";
import { commandOf, exports, pager, toolbar } from "./toolbar.js";

const TITLES = {
  word: "Word", ngram: "N-gram", count: "Count", per_million: "Per million", documents: "Documents",
  frequency: "In corpus", expected: "Expected", mi: "MI", mi3: "MI3", t: "t", z: "z",
  log_likelihood: "Log-likelihood", log_dice: "logDice", delta_p: "ΔP",
  reference_count: "In reference", reference_per_million: "Per million there",
  log_ratio: "Log ratio", simple_maths: "Simple maths", percent_diff: "%DIFF",
  p: "p", signed_log_likelihood: "Signed", query: "Search", low: "95% from", high: "to", number: "No.",
};

const titleOf = (name) => TITLES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

export function formatValue(value, column) {
  if (value === null) return "–";
  if (column.is_count) return formatCount(value);
  if (column.name === "p") return value < 0.001 ? "<0.001" : formatReal(value, 3);
  return formatReal(value, /^(delta_p|dp|juilland_d)/.test(column.name) ? 3 : 2);
}

export const valueIn = (row, list, name) =>
  row.values[list.columns.findIndex((column) => column.name === name) - 1];

export const linesAddress = (state, changes) => changed(state, { ...NEW_VIEW, view: "concordance", ...changes });

// `addressOf(row, column's name)` says where a cell leads, if anywhere. With no `order`, the
// headings do not sort.
export function tableOf(list, state, { order, addressOf, textOf = () => null }) {
  const heading = ({ name }, i) =>
    element("th", { scope: "col", "aria-sort": name === order && (i === 0 || name === "number" ? "ascending" : "descending") },
      order ? link(state, { by: name }, {}, titleOf(name)) : titleOf(name));
  const cell = (row, column, i) => {
    const own = i === 0 ? row.label : column.is_text ? row.text : formatValue(row.values[i - 1], column);
    const text = textOf(row, column.name) ?? own;
    const href = addressOf(row, column.name);
    return element("td", { class: i > 0 && column.name === order && "sorted", title: i === 0 && own },
      href ? element("a", { href, dir: "auto" }, text) : text);
  };
  return element("div", { class: "scroller" },
    element("table", { class: "list" },
      element("thead", {}, element("tr", {}, list.columns.map(heading))),
      element("tbody", {}, list.rows.map((row) =>
        element("tr", {}, list.columns.map((column, i) => cell(row, column, i)))))));
}

// What stands around every list.
export function framed(list, { state, request, corpus }, { noun = "row", tools, body }) {
  const pages = () => pager(state, Math.ceil(list.total / (request.rows ?? corpus.page_rows)));
  return [
    toolbar(countOf(list.total, noun), tools, pages(), exports(request)),
    notesOf(list.notes),
    list.total > 0 && body,
    toolbar("", pages()),
    smallPrint(list.method),
    commandOf(list.command),
  ];
}
