import { ask } from "../api.js";
import { form } from "../controls.js";
import { advice, fill, option } from "../dom.js";
import { AGAINST, filterOf } from "../filters.js";
import { subcorpusButton } from "../subcorpus.js";
import { linesAddress, valueIn } from "../table.js";
import { searchFor, showList } from "./lists.js";

// In `versus`, this stands for the corpus itself where --reference is the usual choice. No corpus
// of the library has such an id.
const ITSELF = ".";

async function fillControls(state, corpus, usesFile, other) {
  const kept = corpus.can_write ? (await ask("library")).corpora : [];
  const { versus, n } = form.elements;
  fill(versus,
    corpus.reference && option("", "the reference"),
    option(corpus.reference ? ITSELF : "", "this corpus"),
    kept.filter(({ id }) => id !== state.corpus).map(({ id, title }) => option(id, title)));
  versus.value = state.versus ?? "";
  n.placeholder = 1;
  fill(document.getElementById("against"), !usesFile && subcorpusButton(state, AGAINST, {
    id: other || state.corpus, title: "Choose what to compare with", unchosen: other ? "All of it" : "All the rest",
  }));
}

async function show({ state, request: asked, corpus }) {
  const against = filterOf(state, AGAINST);
  const other = state.versus === ITSELF ? "" : state.versus;
  const usesFile = corpus.reference && !state.versus && !against;
  await fillControls(state, corpus, usesFile, other);
  if (!usesFile && !other && !asked.where && !against) {
    return advice("Keywords are the words that one text has more of than another. Choose a subcorpus above, " +
      "to compare it with the rest or with a second one, or choose another corpus.");
  }
  const request = { ...asked, against, reference_corpus: other, rest: !usesFile && "on" };
  const inFocus = (row) => linesAddress(state, searchFor(row, corpus));
  const inReference = (row) => !usesFile && linesAddress(state, {
    ...searchFor(row, corpus), corpus: other || state.corpus, versus: "", show: "", pick: "", where: "",
    against: "", against_pick: "", drill: against || (other ? "" : `!(${asked.where})`),
  });
  return showList({ state, request, corpus }, {
    usualOrder: "log_likelihood",
    leadOf: (row, list) => (valueIn(row, list, "count") === 0 && inReference(row)) || inFocus(row),
    cellLeadOf: (row, list, name) => name === "reference_count" && valueIn(row, list, name) > 0 && inReference(row),
  });
}

export const keywords = {
  name: "keywords", title: "Keywords", ignoresQuery: true, show,
  controls: ["versus", "n", "layer", "min", "stop"],
  resets: { versus: [AGAINST.pick, AGAINST.typed] },
};
