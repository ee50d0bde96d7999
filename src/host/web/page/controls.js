import { element, fill, option } from "./dom.js";
import { FOCUS, whereOf } from "./filters.js";
import { NEW_VIEW, NO_ROW, changed, chip, go, link, readState } from "./state.js";
import { subcorpusButton } from "./subcorpus.js";

const PLACEHOLDERS = {
  "": "A word or a phrase; * is any letters",
  lemma: "A lemma, or several in a row",
  cql: '"as" [] "as" within s',
  near: "A word, to find it with its nearest neighbours",
};
const ALL_MODES = Object.keys(PLACEHOLDERS);
const LAYER_NAMES = { word: "words", lemma: "lemmas", pos: "tags" };
// The server has no use for these, or takes them in another form.
const PAGE_ONLY = ["pick", "drill", "against_pick", "chart", "line"];

export const form = document.getElementById("form");
const controls = [...form.elements].filter((control) => control.name);

const modesOf = (view, corpus) => (view.modes ?? ALL_MODES).filter((mode) =>
  (mode !== "near" || corpus.vectors) && (mode !== "lemma" || corpus.layers.includes("lemma")));

// The names of the controls that have an effect here.
function usefulControls(view, state, corpus) {
  const useful = new Set(view.controls);
  const findsWords = useful.has("mode") && ["", "lemma"].includes(state.mode ?? "");
  const countsWords = useful.has("layer") && ["", "lemma"].includes(state.layer ?? "");
  if (findsWords) useful.add("accents");
  if ((findsWords || countsWords) && corpus.has_case) useful.add("case");
  if (useful.has("mode") && state.mode === "near") useful.add("neighbours");
  if (countsWords && corpus.has_punctuation) useful.add("words_only");
  if (corpus.layers.length === 1) useful.delete("layer");
  if (!state.q && !view.needsQuery) {
    for (const name of ["with_word", "without", "span", "accents"]) useful.delete(name);
  }
  return useful;
}

// What a view asks of the server: its address, without the controls that it does not show.
export function requestFor(view, state, corpus) {
  const request = { ...state, view: view.name, where: whereOf(state) };
  const useful = usefulControls(view, state, corpus);
  for (const { name } of controls) if (!useful.has(name) && name !== "q") delete request[name];
  for (const name of PAGE_ONLY) delete request[name];
  if (view.name !== "collocates" && !(request.with || request.with_word || request.without)) delete request.span;
  if (request.words_only) request.pattern = ".*[\\pL\\pN].*";
  if (state.relation) request.pos = state.pos;
  return request;
}

// The word, if the box holds just one, perhaps as the CQL that a click on a row put there.
export function plainWord({ mode, q = "" }) {
  return mode === "cql" ? /^\[(?:word|lemma)="([^"\\]+)"(?:%c)?\]$/.exec(q)?.[1] ?? "" : q;
}

export function fillForm(view, views, state, corpus) {
  const useful = usefulControls(view, state, corpus);
  const { mode, q, layer } = form.elements;
  fill(layer, corpus.layers.map((name) => option(name === "word" ? "" : name, LAYER_NAMES[name] ?? name)));
  for (const control of controls) {
    if (control.type === "checkbox") control.checked = Boolean(state[control.name]);
    else control.value = state[control.name] ?? "";
    (control.closest("label") ?? control).hidden = control !== q && !useful.has(control.name);
  }
  for (const own of mode.options) own.hidden = own.disabled = !modesOf(view, corpus).includes(own.value);
  q.placeholder = view.placeholder ?? PLACEHOLDERS[mode.value] ?? "";
  q.classList.toggle("code", state.mode === "cql");
  fill(document.getElementById("against"));
  fill(document.getElementById("subcorpus"), !view.ignoresSubcorpus && [
    subcorpusButton(state, FOCUS, { id: state.corpus, title: "Choose a subcorpus", unchosen: "Whole corpus" }),
    state.drill && chip(state, { drill: "" }, state.drill),
  ]);
  fill(form.querySelector("nav"), views.filter((own) => own.title).map((own) =>
    link(state, { ...NEW_VIEW, view: own.name },
      { "aria-current": (own === view || own.name === view.tab) && "page" }, own.title)));
}

const looksLikeCql = (typed) => /^\s*(\[.*\]|".*"\s*[["]|<s>)/.test(typed);
const cannotBeCql = (typed) => !/["[<]|^\s*'.*'/.test(typed);

// A view's `resets` names the settings that lose their sense when some control changes.
function submit(view, source) {
  const before = readState();
  const state = { ...before, view: view.name };
  for (const control of controls) {
    if (control.closest("[hidden]")) continue;
    state[control.name] = control.type === "checkbox" ? control.checked && "on" : control.value;
  }
  if (state.q !== (before.q ?? "")) {
    Object.assign(state, NO_ROW);
    if (view.ignoresQuery) Object.assign(state, NEW_VIEW, { view: "concordance" });
    if (looksLikeCql(state.q)) state.mode = "cql";
    else if (before.mode === "cql" && state.mode === "cql" && cannotBeCql(state.q)) state.mode = "";
  }
  for (const name of view.resets?.[source] ?? []) state[name] = "";
  go(changed(state, {}));
}

export function listenToForm(currentView) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(currentView(), "q");
  });
  form.addEventListener("change", ({ target }) => {
    if (target.matches("select, [type=checkbox], [type=number]")) submit(currentView(), target.name);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select, dialog *")) return;
    event.preventDefault();
    form.elements.q.select();
    form.elements.q.focus();
  });
}

export function examples(state, corpus) {
  const example = (mode, q, meaning) =>
    element("tr", {},
      element("td", {}, link(state, { mode, q }, { class: "code" }, q)), element("td", {}, meaning));
  return element("table", { class: "examples" },
    element("caption", {}, "Type a word above, or try one of these."),
    example("", "as * as", "a phrase with any word in it"),
    example("", "un*able", "a word with any letters in it"),
    example("", "shall|will", "either word"),
    example("cql", '"not" []{1,4} "but" within s', "a gap, inside one sentence"),
    example("cql", '<s> ".*ly"', "a sentence that starts with such a word"),
    corpus.layers.includes("pos") && example("cql", '[pos="ADJ.*|JJ.*"]+ [pos="N.*"]', "by tags"));
}
