import { ask } from "../api.js";
import { chartOf } from "../chart.js";
import { form } from "../controls.js";
import { chip, link } from "../state.js";
import { framed, linesAddress, tableOf } from "../table.js";

// The search that finds a row's own hits. A plain word is as exact as its CQL, and easier to change.
export function searchFor(row, corpus) {
  const isPlain = corpus.layers.length === 1 && /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]+$/u.test(row.label);
  return { mode: isPlain ? "" : "cql", q: isPlain ? row.label : row.cql, accents: "", with_word: "", without: "", sample: "" };
}

// A list as a table, or as bars. `leadOf(row, list, column's name)` is where a row's label or bar
// leads, and `cellLeadOf` where any other cell does.
export async function showList(place, { usualOrder, leadOf, cellLeadOf = () => null, tools, noun, textOf }) {
  const { state, request } = place;
  const list = await ask("list", request);
  const chart = state.chart && list.total > 0 && await ask("chart", request);
  const lead = (number) => ({ href: leadOf(chart.rows[number], list), title: chart.rows[number].label });
  const addressOf = (row, name) => (name === list.columns[0].name ? leadOf(row, list) : cellLeadOf(row, list, name));
  return framed(list, place, {
    noun,
    tools: [tools, link(state, { chart: state.chart ? "" : "on" }, { class: "button", "aria-current": state.chart && "true" }, "Chart")],
    body: [
      chart && chartOf(chart.svg, request.view, lead),
      tableOf(list, state, { order: state.by || usualOrder, addressOf, textOf }),
    ],
  });
}

const COUNTING = ["layer", "min", "stop"];

export const collocates = {
  name: "collocates", title: "Collocates", needsQuery: true,
  controls: ["mode", "span", ...COUNTING],
  show: (place) => showList(place, {
    usualOrder: "log_dice",
    leadOf: (row) => linesAddress(place.state, { with: row.cql, with_word: "", without: "", sample: "" }),
  }),
};

export const frequency = {
  name: "freq", title: "Frequency",
  controls: ["mode", "with_word", "without", "span", ...COUNTING],
  show(place) {
    const { state, corpus } = place;
    return showList(place, {
      usualOrder: "count",
      tools: state.q && chip(state, { q: "" }, `forms of ${state.q}`),
      leadOf: (row) => linesAddress(state,
        state.q ? { form: row.label, form_layer: state.layer, sample: "" } : searchFor(row, corpus)),
    });
  },
};

export const ngrams = {
  name: "ngrams", title: "N-grams",
  controls: ["mode", "n", ...COUNTING],
  show(place) {
    const { state, corpus } = place;
    form.elements.n.placeholder = 2;
    return showList(place, {
      usualOrder: "count",
      tools: state.q && chip(state, { q: "" }, `that hold ${state.q}`),
      leadOf: (row) => linesAddress(state, searchFor(row, corpus)),
    });
  },
};
