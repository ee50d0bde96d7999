import { countOf, element, notesOf, shortName } from "../dom.js";
import { equals } from "../filters.js";
import { changed, chip, link } from "../state.js";
import { linesAddress, valueIn } from "../table.js";
import { showList } from "./lists.js";

async function show(place) {
  const { state, corpus } = place;
  const said = corpus.reading_notes;
  const parts = await showList(place, {
    noun: "document",
    usualOrder: state.q ? "count" : "number",
    tools: [
      state.q && chip(state, { q: "", by: "" }, `hits of ${state.q}`),
      state.corpus && link({}, { view: "add", corpus: state.corpus }, { class: "button" }, "Add texts"),
    ],
    textOf: (row, name) => (name === "document" ? shortName(row.label) : null),
    leadOf: (row, list) => changed(state, { view: "reader", by: "", chart: "", number: valueIn(row, list, "number") }),
    cellLeadOf: (row, list, name) => name === "count" && valueIn(row, list, name) > 0 &&
      linesAddress(state, { drill: equals("document", row.label), sample: "" }),
  });
  return [
    said.length > 0 && element("details", { class: "said" },
      element("summary", {}, `${countOf(said.length, "message")} from reading these texts`), notesOf(said)),
    parts,
  ];
}

export const documents = {
  name: "documents", title: "Documents", show,
  controls: ["mode", "with_word", "without", "span"],
  resets: { q: ["by"] },
};
