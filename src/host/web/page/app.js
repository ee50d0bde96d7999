import { abandonRequests, ask } from "./api.js";
import { examples, fillForm, form, listenToForm, requestFor } from "./controls.js";
import { alertOf, countOf, fill } from "./dom.js";
import { go, readState } from "./state.js";
import { dispersion } from "./views/dispersion.js";
import { documents } from "./views/documents.js";
import { keywords } from "./views/keywords.js";
import { concordance } from "./views/lines.js";
import { collocates, frequency, ngrams } from "./views/lists.js";
import { meaning } from "./views/meaning.js";
import { reader } from "./views/reader.js";
import { sketch } from "./views/sketch.js";
import { start } from "./views/start.js";
import { trend } from "./views/trend.js";
import { addText } from "./views/upload.js";

// A view has a `name` in the address, and `show`, which gives its elements. One with a `title` gets
// a tab, and one with `controls` gets the search form, with those of its controls.
const VIEWS = [
  concordance, collocates, sketch, trend, dispersion, frequency, ngrams, keywords, documents, meaning,
  reader, start, addText,
];

const result = document.getElementById("result");
let view = concordance;

function describe(corpus, state) {
  const isStart = view === start;
  document.title = [!isStart && state.q, !isStart && corpus.title, "wordwarp"].filter(Boolean).join(" – ");
  document.getElementById("home").hidden = isStart || !corpus.can_write;
  document.getElementById("title").textContent = isStart ? "wordwarp" : corpus.title;
  document.getElementById("facts").textContent = isStart ? "Search, sort and count your own texts"
    : [countOf(corpus.tokens, "token"), countOf(corpus.types, "type"), countOf(corpus.documents, "document")].join(" · ");
}

async function show(state) {
  const corpus = await ask("corpus", { corpus: state.corpus }).catch((error) => {
    if (error.name !== "AbortError") document.getElementById("home").hidden = form.hidden = false;
    throw error;
  });
  const usual = corpus.opens_library && !location.search.slice(1) ? start : concordance;
  view = VIEWS.find((own) => own.name === state.view) ?? usual;
  describe(corpus, state);
  form.hidden = !view.controls;
  if (!view.controls) return view.show({ state, corpus });
  fillForm(view, VIEWS, state, corpus);
  if (view.needsQuery && !state.q) return examples(state, corpus);
  return view.show({ state, corpus, request: requestFor(view, state, corpus) });
}

// Most links are made anew with each view, so the keyboard is given the like of the one that it had.
const likenessOf = (node) => node.ariaLabel ?? node.textContent.replace(/ [↑↓]$/, "");

function restoreFocus(before, state) {
  const marked = result.querySelector("[data-current]");
  marked?.scrollIntoView({ block: "center" });
  if (document.activeElement !== document.body) return;
  const like = before !== document.body &&
    [...document.querySelectorAll("a, button, input")].find((own) => own.tagName === before.tagName && likenessOf(own) === likenessOf(before));
  const usual = before === document.body && !form.hidden && !state.q ? form.elements.q : result;
  (like || marked || usual).focus({ preventScroll: true });
}

async function render() {
  const signal = abandonRequests();
  const state = readState();
  const focused = document.activeElement;
  result.ariaBusy = "true";
  const parts = await show(state).catch(alertOf);
  if (signal.aborted) return;
  fill(result, parts);
  result.ariaBusy = "false";
  if (result.getBoundingClientRect().top < 0) scrollTo(0, 0);
  restoreFocus(focused, state);
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});
// A browser would open a file that misses the place to drop it, and leave the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("popstate", render);
listenToForm(() => view);
render();
