import { addressOf, ask, link, readState } from "./api.js";
import { countOf, element } from "./dom.js";
import { showLines } from "./lines.js";
import { showList } from "./lists.js";
import { showPlot } from "./plot.js";

const PLACEHOLDERS = {
  "": "A word or a phrase; * is any letters",
  lemma: "A lemma, or several in a row",
  cql: '"as" [] "as" within s',
  near: "A word, to find it with its nearest neighbours",
};
const NEEDS_QUERY = ["", "collocates", "dispersion"];

const form = document.getElementById("form");
const result = document.getElementById("result");
const controls = [...form.elements].filter((control) => control.name);
const corpus = await ask("corpus");
let latest = 0;

function describeCorpus() {
  document.getElementById("title").textContent = corpus.title;
  document.getElementById("facts").textContent = [
    countOf(corpus.tokens, "token"), countOf(corpus.types, "type"),
    countOf(corpus.documents, "document"),
  ].join(" · ");
  form.elements.layer.append(...corpus.layers.map((name) =>
    element("option", { value: name === "word" ? "" : name }, name === "pos" ? "tags" : `${name}s`)));
  if (!corpus.vectors) form.querySelector("[value=near]").remove();
  if (!corpus.layers.includes("lemma")) form.querySelector("[name=mode] [value=lemma]").remove();
  form.elements.where.placeholder = `${corpus.fields[1] ?? "document"} = ".*"`;
  form.elements.where.title = `Fields: ${corpus.fields.join(", ")}`;
  form.elements.against.placeholder = corpus.reference ? "the reference" : "all other documents";
}

function fillForm(state, view) {
  for (const control of controls) {
    if (control.type === "checkbox") control.checked = Boolean(state[control.name]);
    else control.value = state[control.name] ?? "";
  }
  form.elements.q.placeholder = PLACEHOLDERS[form.elements.mode.value] ?? "";
  form.elements.q.classList.toggle("code", state.mode === "cql");
  for (const label of form.querySelectorAll("[data-for]")) {
    label.hidden = !label.dataset.for.split(" ").includes(view);
  }
  for (const tab of form.querySelectorAll("[data-view]")) {
    tab.href = addressOf({ ...state, view: tab.dataset.view, page: "", by: "", with: "" });
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
}

function welcome(state) {
  const example = (mode, q, meaning) =>
    element("tr", {},
      element("td", {}, link(state, { mode, q }, { class: "code" }, q)), element("td", {}, meaning));
  return [element("table", { class: "examples" },
    element("caption", {}, "Type a word above, or try one of these."),
    example("", "as * as", "a phrase with any word in it"),
    example("", "un*able", "a word with any letters in it"),
    example("cql", '"not" []{1,4} "but" within s', "a gap, inside one sentence"),
    example("cql", '<s> ".*ly"', "a sentence that starts with such a word"),
    corpus.layers.includes("pos") && example("cql", '[pos="ADJ.*|JJ.*"]+ [pos="N.*"]', "by tags"))];
}

function show(state, view) {
  if (NEEDS_QUERY.includes(view) && !state.q) return welcome(state);
  if (view === "keywords" && !corpus.reference && !state.where && !state.against) {
    return [element("p", { class: "empty" },
      "Choose some documents with “Only where” to compare them with the others, or start the page with --reference.")];
  }
  if (view === "") return showLines(state, corpus);
  return view === "dispersion" ? showPlot(state) : showList(state, corpus);
}

async function render() {
  const turn = ++latest;
  const state = readState();
  const view = state.view ?? "";
  fillForm(state, view);
  document.title = [state.q, corpus.title, "wordwarp"].filter(Boolean).join(" – ");
  result.ariaBusy = "true";
  let parts;
  try {
    parts = await show(state, view);
  } catch (error) {
    parts = [element("div", { role: "alert" },
      error.message, error.excerpt && element("pre", {}, error.excerpt))];
  }
  if (turn !== latest) return;
  result.replaceChildren(...parts.filter(Boolean));
  result.ariaBusy = "false";
}

function go(address) {
  if (address !== location.search) history.pushState(null, "", address);
  if (result.getBoundingClientRect().top < 0) scrollTo(0, 0);
  render();
}

function submit() {
  const before = readState();
  const state = { ...before, page: "" };
  for (const control of controls) {
    state[control.name] = control.type === "checkbox" ? control.checked && "on" : control.value;
  }
  if (state.q !== (before.q ?? "")) {
    state.with = "";
    if (!NEEDS_QUERY.includes(state.view ?? "")) state.view = state.by = "";
    if (!state.mode && /^\s*(\[.*\]|".*"\s*[["]|<s>)/.test(state.q)) state.mode = "cql";
  }
  go(addressOf(state));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
form.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox], [type=number]")) submit();
});
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});
addEventListener("popstate", render);
describeCorpus();
render();
