import { element } from "./dom.js";

// All that the page shows follows from its address.
export const readState = () => Object.fromEntries(new URLSearchParams(location.search));

export const addressOf = (state) =>
  "?" + new URLSearchParams(Object.entries(state).filter(([, value]) => value || value === 0));

const cleared = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

// These narrow a search to the lines of one row, and end with that search.
export const NO_ROW = cleared("with", "form", "form_layer", "relation");
// These mean something in one view only.
export const NEW_VIEW = { ...NO_ROW, ...cleared("by", "n", "chart", "number", "at", "job") };

// This view with some changes, from its first page.
export const changed = (state, changes) => addressOf({ ...state, page: "", line: "", ...changes });

export const link = (state, changes, attributes, ...children) =>
  element("a", { href: changed(state, changes), ...attributes }, children);

// Shows something that narrows the view, and takes it off when it is clicked.
export const chip = (state, changes, text) =>
  link(state, changes, { class: "chip", title: `Remove: ${text}` }, element("bdi", {}, text), " ✕");

export function go(address) {
  if (address !== location.search) history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
