import { ask } from "../api.js";
import { chartOf } from "../chart.js";
import { form } from "../controls.js";
import { alertOf, fill, formatReal, option, shortName } from "../dom.js";
import { allOf, filterOfGroup } from "../filters.js";
import { framed, linesAddress, tableOf, valueIn } from "../table.js";

// Offers only the steps that the field can be cut into.
async function fillControls(state, corpus, field) {
  const { by_field: fields, bin, also } = form.elements;
  fill(fields, corpus.filters.map((name) => option(name)));
  fields.value = field;
  also.placeholder = state.mode === "cql" ? "another query" : "other words, with commas between";
  const { type } = await ask("field", { corpus: state.corpus, name: field });
  bin.closest("label").hidden = type === "text";
  for (const own of bin.options) own.hidden = own.disabled = type !== "date" && /^[a-z]/.test(own.value);
}

async function show({ state, request: asked, corpus }) {
  const field = state.by_field ||
    corpus.filters.find((name) => /year|date/.test(name)) || (corpus.filters[1] ?? corpus.filters[0]);
  await fillControls(state, corpus, field);
  const others = state.mode === "cql" ? [state.also] : state.also?.split(",").map((own) => own.trim()) ?? [];
  const request = { ...asked, by_field: state.bin ? `${field}:${state.bin}` : field, also: others.filter(Boolean).join("\n") };
  const list = await ask("list", request);
  // A field with too many values for a chart still has its table.
  const chart = await ask("chart", request).catch((error) => ({ error }));

  const groupOf = (row) => row.text ?? String(row.values[0]);
  const nameOf = (row) => (field === "document" ? shortName(groupOf(row)) : groupOf(row));
  const leadOf = (row) => linesAddress(state, {
    q: row.label, also: "", sample: "", drill: allOf(state.drill, filterOfGroup(field, state.bin, groupOf(row))),
  });
  const mark = (row) => ({
    href: leadOf(row), title: `${row.label}, ${nameOf(row)}: ${formatReal(valueIn(row, list, "per_million"))} per million`,
  });
  const group = list.columns[1].name;
  return framed(list, { state, request, corpus }, {
    body: [
      chart.error ? alertOf(chart.error) : chartOf(chart.svg, "trend", (number) => mark(chart.rows[number])),
      tableOf(list, state, {
        addressOf: (row, name) => name === group && leadOf(row),
        textOf: (row, name) => (name === group ? nameOf(row) : null),
      }),
    ],
  });
}

export const trend = {
  name: "trend", title: "Trend", needsQuery: true, modes: ["", "lemma", "cql"], show,
  controls: ["mode", "also", "by_field", "bin", "with_word", "without", "span"],
  resets: { by_field: ["bin"] },
};
