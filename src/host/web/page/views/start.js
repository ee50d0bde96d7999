import { ask, post } from "../api.js";
import { advice, alertOf, button, countOf, element, fill, formatBytes, smallPrint } from "../dom.js";
import { watchJob } from "../job.js";
import { go, link } from "../state.js";
import { uploadForm } from "./upload.js";

const sizeOf = (corpus) => [
  countOf(corpus.tokens, "token"), countOf(corpus.documents, "document"),
  corpus.layers.includes("lemma") && "tagged", corpus.bytes && formatBytes(corpus.bytes),
].filter(Boolean).join(" · ");

const entry = (id, title, facts, actions) => element("li", {},
  element("div", {}, link({}, { corpus: id, view: "concordance" }, { class: "name", dir: "auto" }, title), smallPrint(facts)),
  actions);

function keptEntry(corpus) {
  const actions = element("div", { class: "actions" });
  const remove = () => post("delete", { corpus: corpus.id }).then(
    () => go(location.search), (error) => actions.append(alertOf(error)));
  const confirm = () => {
    fill(actions, "Your own files stay.", button("Delete it", remove, { class: "button danger" }), button("Keep it", offer));
    actions.lastChild.focus();
  };
  function offer() {
    fill(actions,
      link({}, { view: "add", corpus: corpus.id }, { class: "button", "aria-label": `Add texts to ${corpus.title}` }, "Add texts"),
      button("Delete", confirm, { "aria-label": `Delete ${corpus.title}` }));
    if (actions.isConnected) actions.lastChild.focus();
  }
  offer();
  return entry(corpus.id, corpus.title, corpus.error ?? sizeOf(corpus), actions);
}

async function quit() {
  await post("quit");
  fill(document.getElementById("result"), advice("wordwarp has stopped, and your corpora are kept. You can close this tab."));
}

async function show({ corpus }) {
  const library = await ask("library");
  const running = element("div");
  if (library.running) watchJob(library.running.job, running, { view: "concordance" });
  return element("div", { class: "start" },
    element("section", {},
      element("h2", {}, "Your corpora"),
      running,
      element("ul", { class: "corpora" },
        library.corpora.map(keptEntry),
        entry("", corpus.title, sizeOf(corpus))),
      smallPrint("Your texts stay on this computer."),
      button("Quit wordwarp", quit)),
    element("section", {}, element("h2", {}, "A new corpus"), uploadForm(library)));
}

export const start = { name: "start", show };
