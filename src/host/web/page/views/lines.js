import { ask } from "../api.js";
import { advice, alertOf, button, countOf, element, fieldsOf, fill, formatCount, formatReal, notesOf, shortName, smallPrint } from "../dom.js";
import { NO_ROW, chip, link } from "../state.js";
import { commandOf, exports, pager, toolbar } from "../toolbar.js";

// Each goes on outwards from its word, as far as ties need.
const SORTS = {
  L3: "L3-L5", L2: "L2-L5", L1: "L1-L5", Node: "N,R1-R5", R1: "R1-R5", R2: "R2-R5", R3: "R3-R5",
  Text: "", Random: "random", Sense: "sense",
};
const CLASSES = { "-2": "collocate", 0: "key0", 1: "key1", 2: "key2" };
const MOST_CONTEXT = 1000;

function sortLink(state, name, keys, attributes) {
  const reversed = ["", "random", "sense"].includes(keys) ? keys : keys.replace(/,|$/, ":desc$&");
  const sort = state.sort || "";
  const isOn = sort === keys || sort === reversed;
  const arrow = isOn && reversed !== keys ? (sort === keys ? " ↑" : " ↓") : "";
  return link(state, { sort: sort === keys ? reversed : keys },
    { ...attributes, "aria-current": isOn && "true" }, name + arrow);
}

function choices(state, corpus) {
  const shown = state.show?.split(",") ?? [];
  const toggle = (name) => {
    const isOn = shown.includes(name);
    const show = (isOn ? shown.filter((own) => own !== name) : [...shown, name]).join(",");
    return link(state, { show, page: state.page }, { class: "button", "aria-current": isOn && "true" }, name);
  };
  const group = (title, links) => links.length > 0 &&
    element("div", { class: "sorts", role: "group", "aria-label": title }, element("span", {}, title), links);
  return element("div", { class: "groups" },
    group("Sort by", Object.entries(SORTS).filter(([name]) => name !== "Sense" || corpus.vectors)
      .map(([name, keys]) => sortLink(state, name, keys, { class: "button" }))),
    group("Show", [...new Set([...corpus.layers.slice(1), ...corpus.filters.slice(1)])].map(toggle)));
}

const marked = (stretches) =>
  stretches.map(([text, key]) => (CLASSES[key] ? element("mark", { class: CLASSES[key] }, text) : text));

async function showContext(cell, state, line, words) {
  try {
    const wide = await ask("context", { corpus: state.corpus, at: line.at, length: line.length, words });
    const more = () => showContext(cell, state, line, Math.min(MOST_CONTEXT, 3 * words));
    const hadFocus = cell.contains(document.activeElement);
    fill(cell,
      element("p", { dir: "auto" }, wide.left, element("mark", {}, wide.node), wide.right),
      element("div", { class: "fields" }, fieldsOf(wide.fields),
        words < MOST_CONTEXT && button("More context", more),
        link(state, { view: "reader", at: line.at }, { class: "button" }, "Read the document")));
    if (hadFocus) cell.querySelector(".button").focus();
  } catch (error) {
    fill(cell, alertOf(error));
  }
}

function moveBetweenLines(event) {
  const rows = [...event.currentTarget.querySelectorAll(".line")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && rows[rows.indexOf(event.target) + step];
  if (!next || !rows.includes(event.target)) return;
  event.preventDefault();
  for (const row of rows) row.tabIndex = row === next ? 0 : -1;
  next.focus();
}

function lineRow(state, line, at) {
  const toggle = () => {
    const wasOpen = row.ariaExpanded === "true";
    row.ariaExpanded = String(!wasOpen);
    if (wasOpen) return row.nextSibling.remove();
    const cell = element("td", { colspan: row.cells.length });
    row.after(element("tr", { class: "context" }, cell));
    showContext(cell, state, line, 70);
  };
  const [before, node, after] = (line.marked ?? [line.left, [[line.node]], line.right]).map(marked);
  // In Hebrew or Arabic, what comes before the node stands to its right.
  const dir = line.is_right_to_left && "rtl";
  const side = (name, text) => element("td", { class: name }, element("div", {}, element("span", { dir }, text)));
  const row = element("tr", {
    class: "line", tabindex: at === Number(state.line || 0) ? 0 : -1, "data-current": String(at) === state.line,
    click: () => getSelection().isCollapsed && toggle(),
    keydown: (event) => event.key === "Enter" && toggle(),
  },
  element("td", { class: "document", title: line.document },
    line.sense && element("b", { class: "sense", title: "Sense" }, line.sense), shortName(line.document)),
  side("left", dir ? after : before),
  element("td", { class: "node" }, element("div", { dir }, node)),
  side("right", dir ? before : after),
  line.details.map((text) => element("td", { class: "detail", title: text }, element("div", { dir: "auto" }, text))));
  return row;
}

// The server calls a collocate by the CQL that finds it.
const nameOf = (cql) => /^\[\w+="(.*)"(?:%c)?\]$/.exec(cql)?.[1].replace(/\\(.)/g, "$1") ?? cql;

async function show({ state, request, corpus }) {
  const found = await ask("lines", request);
  const row = [state.relation, state.form].filter(Boolean).join(": ") || (state.with && `with ${nameOf(state.with)}`);
  const narrowing = row && chip(state, NO_ROW, row);
  if (found.total === 0) return [advice("No hits. ", narrowing), notesOf(found.notes), commandOf(found.command)];
  const pages = () => pager(state, Math.ceil(found.shown / corpus.page_rows));
  const sample = found.shown < found.total && request.sample && element("span", {},
    `a sample of ${formatCount(found.shown)} `,
    link(state, { seed: Number(state.seed || 1) + 1 }, { class: "button" }, "Another"));
  const headings = found.details.length > 0 && element("thead", {}, element("tr", {},
    element("td", { colspan: 4 }), found.details.map((name) => element("th", {}, sortLink(state, name, name)))));
  return [
    toolbar(countOf(found.total, "hit"),
      element("span", { class: "rate" }, `${formatReal((1e6 * found.total) / found.tokens)} per million`),
      sample, narrowing, pages(), exports(request)),
    notesOf(found.notes),
    choices(state, corpus),
    element("table", { class: "lines" }, headings,
      element("tbody", { keydown: moveBetweenLines }, found.lines.map((line, at) => lineRow(state, line, at)))),
    toolbar("", pages()),
    smallPrint(found.method),
    commandOf(found.command),
  ];
}

export const concordance = {
  name: "concordance", title: "Concordance", needsQuery: true, show,
  controls: ["mode", "with_word", "without", "span", "sample"],
};
