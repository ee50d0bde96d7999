import { ask } from "../api.js";
import { form, plainWord } from "../controls.js";
import { advice, element, formatCount } from "../dom.js";
import { formatValue, framed, linesAddress, valueIn } from "../table.js";

// The lemmas lean apart from this difference in logDice on.
const CLEAR_DIFFERENCE = 2;

function relationCard(relation, rows, list, lemmas, state) {
  const linesOf = (lemma, form) => linesAddress(state, {
    mode: "lemma", q: lemma, relation, form, also: "", case: "", accents: "", with_word: "", without: "", sample: "",
  });
  const rowOf = (row) => {
    const counts = lemmas.map((_, at) => valueIn(row, list, at ? "count_2" : "count"));
    const score = valueIn(row, list, lemmas.length > 1 ? "difference" : "log_dice");
    const side = lemmas.length > 1 && Math.abs(score) >= CLEAR_DIFFERENCE && (score > 0 ? "first" : "second");
    const likelier = lemmas[lemmas.length > 1 && score < 0 ? 1 : 0];
    return element("tr", { class: side },
      element("td", {}, element("a", { href: linesOf(likelier, row.text), dir: "auto" }, row.text)),
      counts.map((count, at) => element("td", {},
        count > 0 && lemmas.length > 1 ? element("a", { href: linesOf(lemmas[at], row.text) }, formatCount(count)) : formatCount(count))),
      element("td", {}, formatValue(score, {})));
  };
  const headings = lemmas.length > 1 ? [...lemmas, "Difference"] : ["Count", "logDice"];
  return element("table", { class: "list card" },
    element("caption", {}, element("a", { href: linesOf(lemmas[0], "") }, relation.replaceAll("_", " "))),
    element("thead", {}, element("tr", {}, element("td"), headings.map((title) => element("th", {}, title)))),
    element("tbody", {}, rows.map(rowOf)));
}

async function show({ state, request: asked, corpus }) {
  form.elements.also.placeholder = "a second lemma";
  if (!corpus.layers.includes("lemma")) {
    return advice("A sketch lists a word’s partners by their grammar, so it needs lemmas and tags. " +
      "Load these texts again, and choose a tagger.");
  }
  const lemmas = [plainWord(state).trim(), state.also?.trim()];
  if (!lemmas[0]) return advice("Type a lemma above, such as “heart” or “take”.");
  const request = { ...asked, q: lemmas[0], also: lemmas[1], limit: state.top || 10, rows: 5000 };
  const list = await ask("list", request);
  const relations = [...new Set(list.rows.map((row) => row.label))];
  return framed(list, { state, request, corpus }, {
    body: element("div", { class: "cards" }, relations.map((relation) =>
      relationCard(relation, list.rows.filter((row) => row.label === relation), list, lemmas.filter(Boolean), state))),
  });
}

export const sketch = {
  name: "sketch", title: "Sketch", placeholder: "A lemma", show,
  controls: ["also", "pos", "min", "top"],
};
