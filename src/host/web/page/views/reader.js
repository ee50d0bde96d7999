import { ask } from "../api.js";
import { countOf, element, fieldsOf, formatCount, notesOf, shortName } from "../dom.js";
import { link } from "../state.js";
import { commandOf, pager, toolbar } from "../toolbar.js";

async function show({ state, request }) {
  const text = await ask("document", request);
  const toHit = (at, label) => (at === null ? element("span", { class: "button off" }, label)
    : link(state, { at, number: "" }, { class: "button" }, label));
  const hits = state.q && element("span", { class: "pager" },
    toHit(text.previous_hit, "Previous hit"),
    (text.hit ? `${formatCount(text.hit)} of ` : "") + countOf(text.hits, "hit"),
    toHit(text.next_hit, "Next hit"));
  const pages = () => pager({ ...state, at: "", number: text.number }, text.pages, text.page);
  const pieces = text.pieces.map(([own, hit]) => (hit === null ? own
    : element("mark", { "data-current": text.hit !== null && hit === text.at, tabindex: -1 }, own)));
  const bar = toolbar(shortName(text.fields[0][1]), hits, pages());
  bar.classList.add("sticky");
  return [
    bar,
    notesOf(text.notes),
    element("div", { class: "fields" }, fieldsOf([...text.fields.slice(1), ["tokens", formatCount(text.tokens)]])),
    element("article", { dir: "auto" }, pieces),
    toolbar("", pages()),
    commandOf(text.command),
  ];
}

export const reader = {
  name: "reader", tab: "documents", show,
  controls: ["mode", "with_word", "without", "span"],
};
