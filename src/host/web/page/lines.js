import { ask, link, pager, toolbar } from "./api.js";
import { countOf, element, shortName } from "./dom.js";

// Each goes on outwards from its word, as far as ties need.
const SORTS = {
  L3: "L3-L5", L2: "L2-L5", L1: "L1-L5", Node: "N,R1-R5", R1: "R1-R5", R2: "R2-R5", R3: "R3-R5",
  Text: "", Random: "random", Sense: "sense",
};

function sortButton(state, name) {
  const keys = SORTS[name];
  const reversed = /^[LNR]/.test(keys) ? keys.replace(/,|$/, ":desc$&") : keys;
  const sort = state.sort || "";
  const isOn = sort === keys || sort === reversed;
  const arrow = isOn && reversed !== keys ? (sort === keys ? " ↑" : " ↓") : "";
  return link(state, { sort: sort === keys ? reversed : keys },
    { class: "button", "aria-current": isOn && "true" }, name + arrow);
}

const marked = (stretches) =>
  stretches.map(([text, key]) =>
    key >= 0 && key < 3 ? element("mark", { class: `key${key}` }, text) : text);

async function showContext(cell, line, words) {
  try {
    const wide = await ask("context", { at: line.at, length: line.length, words });
    const fields = wide.fields.map(([name, value]) =>
      element("span", {}, element("b", {}, name), " ", value));
    const more = () => showContext(cell, line, Math.min(1000, 3 * words));
    cell.replaceChildren(
      element("p", { dir: "auto" }, wide.left, element("mark", {}, wide.node), wide.right),
      element("div", { class: "fields" }, fields,
        words < 1000 && element("button", { class: "button", click: more }, "More context")));
  } catch (error) {
    cell.replaceChildren(element("p", { role: "alert" }, error.message));
  }
}

function lineRow(line) {
  const toggle = () => {
    if (!getSelection().isCollapsed) return;
    const wasOpen = row.ariaExpanded === "true";
    row.ariaExpanded = String(!wasOpen);
    if (wasOpen) return row.nextSibling.remove();
    const cell = element("td", { colspan: 4 });
    row.after(element("tr", { class: "context" }, cell));
    showContext(cell, line, 70);
  };
  const row = element("tr",
    { class: "line", tabindex: 0, click: toggle, keydown: (event) => event.key === "Enter" && toggle() },
    element("td", { class: "document", title: line.document },
      line.sense && element("b", { class: "sense", title: "Sense" }, line.sense),
      shortName(line.document)),
    element("td", { class: "left" }, element("div", {}, element("span", {}, marked(line.left)))),
    element("td", { class: "node" }, element("div", {}, line.node)),
    element("td", { class: "right" }, marked(line.right)));
  return row;
}

export async function showLines(state, corpus) {
  const found = await ask("lines", state);
  const names = Object.keys(SORTS).filter((name) => name !== "Sense" || corpus.vectors);
  const company = state.with &&
    link(state, { with: "" }, { class: "button", title: "Show all the hits" }, `with ${state.with} ✕`);
  if (found.total === 0) return [element("p", { class: "empty" }, "No hits. ", company)];
  return [
    toolbar(countOf(found.total, "hit"), state, company, pager(state, found.total, corpus)),
    found.near.length > 0 && element("p", { class: "method" }, `Found as ${found.near.join(", ")}`),
    element("div", { class: "sorts", role: "group", "aria-label": "Sort" },
      element("span", {}, "Sort by"), names.map((name) => sortButton(state, name))),
    element("table", { class: "lines" }, element("tbody", {}, found.lines.map(lineRow))),
    element("div", { class: "toolbar" }, pager(state, found.total, corpus)),
  ];
}
