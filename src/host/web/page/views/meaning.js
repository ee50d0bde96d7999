import { ask, post } from "../api.js";
import { chartOf } from "../chart.js";
import { plainWord } from "../controls.js";
import { advice, alertOf, button, element, fill, formatReal, notesOf, smallPrint } from "../dom.js";
import { watchJob } from "../job.js";
import { link } from "../state.js";
import { linesAddress } from "../table.js";
import { commandOf, toolbar } from "../toolbar.js";

// Below this, few words occur often enough to be placed well.
const SMALL_CORPUS = 1_000_000;

function trainButton(state, label, place, attributes) {
  const train = () => post("train", { corpus: state.corpus }).then(
    ({ job }) => watchJob(job, place, state), (error) => fill(place, alertOf(error)));
  return button(label, train, attributes);
}

function invitation(state, corpus) {
  const place = element("div");
  return [
    advice("Words that are used alike have like meanings. Train word vectors on this corpus to see each word’s " +
      "neighbours and a map of them, and to search by meaning.",
      corpus.tokens < SMALL_CORPUS && " This corpus is small, so only its commonest words will be placed well."),
    corpus.can_write ? trainButton(state, "Train vectors", place, { class: "go" })
      : advice("That needs the address that gpu_concord serve gave when it started."),
    place,
  ];
}

function neighbourCard({ word, neighbours }, state, linesOf) {
  return element("table", { class: "list card" },
    element("caption", {}, element("a", { href: linesOf(word), dir: "auto" }, word),
      element("a", { href: linesOf(word, "near"), class: "button" }, "Search by meaning")),
    element("thead", {}, element("tr", {}, element("th", {}, "Neighbour"), element("th", {}, "Cosine"), element("td"))),
    element("tbody", {}, neighbours.map((near) => element("tr", {},
      element("td", {}, element("a", { href: linesOf(near.word), dir: "auto" }, near.word)),
      element("td", {}, formatReal(near.cosine, 3)),
      element("td", {}, link(state, { mode: "", q: near.word }, { "aria-label": `Neighbours of ${near.word}` }, "neighbours"))))));
}

async function show({ state, request, corpus }) {
  if (!corpus.vectors) return invitation(state, corpus);
  const place = element("div");
  const again = corpus.can_write && trainButton(state, "Train again", place);
  const q = plainWord(state);
  if (!q) return [advice("Type a word above, or several, to see their neighbours. ", again), place];
  const found = await ask("neighbours", { ...request, q });
  const linesOf = (word, mode = "") =>
    linesAddress(state, { mode, q: word.replace(/[*?|\\]/g, mode ? "$&" : "\\$&"), case: "", with_word: "", without: "" });
  return [
    toolbar("Nearest in meaning", again),
    place,
    notesOf(found.notes),
    smallPrint("By the cosine of vectors from the whole corpus; the map shows their first two principal components"),
    element("div", { class: "beside" },
      chartOf(found.svg, "map", (number) => ({ href: linesOf(found.points[number]), title: found.points[number] })),
      element("div", { class: "cards" }, found.words.map((own) => neighbourCard(own, state, linesOf)))),
    commandOf(found.command),
  ];
}

export const meaning = {
  name: "meaning", title: "Meaning", placeholder: "A word, or several", ignoresSubcorpus: true, show,
  controls: ["neighbours"],
};
