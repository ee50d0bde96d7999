import { ask, link, pager, toolbar } from "./api.js";
import { countOf, element, formatCount } from "./dom.js";

const TITLES = {
  word: "Word", ngram: "N-gram", count: "Count", per_million: "Per million", documents: "Documents",
  frequency: "In corpus", expected: "Expected", mi: "MI", mi3: "MI3", t: "t", z: "z",
  log_likelihood: "Log-likelihood", log_dice: "logDice", delta_p: "ΔP",
  reference_count: "In reference", reference_per_million: "Per million there",
  log_ratio: "Log ratio", simple_maths: "Simple maths", percent_diff: "%DIFF",
};
const USUAL_ORDER = { collocates: "log_dice", keywords: "log_likelihood" };

export function formatValue(value, column) {
  if (value === null) return "–";
  if (column.is_count) return formatCount(value);
  const digits = ["delta_p", "dp", "juilland_d"].includes(column.name) ? 3 : 2;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export async function showList(state, corpus) {
  const list = await ask("list", state);
  const order = state.by || USUAL_ORDER[state.view] || "count";
  const heading = ({ name }, i) =>
    element("th", { "aria-sort": name === order && (i === 0 ? "ascending" : "descending") },
      link(state, { by: name }, {}, TITLES[name] ?? name));
  const toLines = (row) => (state.view === "collocates"
    ? { view: "", by: "", with: row.cql }
    : { view: "", by: "", with: "", mode: "cql", q: row.cql });
  const rows = list.rows.map((row) =>
    element("tr", {},
      element("td", {}, link(state, toLines(row), { dir: "auto" }, row.label)),
      row.values.map((value, i) =>
        element("td", { class: list.columns[i + 1].name === order && "sorted" },
          formatValue(value, list.columns[i + 1])))));
  return [
    toolbar(countOf(list.total, "row"), state, pager(state, list.total, corpus)),
    element("p", { class: "method" }, list.method),
    element("div", { class: "scroller" },
      element("table", { class: "list" },
        element("thead", {}, element("tr", {}, list.columns.map(heading))),
        element("tbody", {}, rows))),
    element("div", { class: "toolbar" }, pager(state, list.total, corpus)),
  ];
}
