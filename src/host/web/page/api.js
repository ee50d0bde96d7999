import { element, formatCount } from "./dom.js";

// All that the page shows follows from its address.
export const readState = () => Object.fromEntries(new URLSearchParams(location.search));

export const addressOf = (state) =>
  "?" + new URLSearchParams(Object.entries(state).filter(([, value]) => value));

export async function ask(route, state = {}) {
  const response = await fetch(`api/${route}${addressOf(state)}`).catch(() => {
    throw new Error("gpu_concord serve has stopped; start it again");
  });
  const answer = await response.json().catch(() => ({ error: "the query is too long for the page" }));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { excerpt: answer.excerpt });
}

// A link to this view with some changes, which starts again at the first page.
export const link = (state, changes, attributes, ...children) =>
  element("a", { href: addressOf({ ...state, page: "", ...changes }), ...attributes }, ...children);

export function pager(state, total, corpus) {
  if (total <= corpus.page_rows) return null;
  const page = Number(state.page || 0);
  const first = page * corpus.page_rows;
  const step = (to, label, possible) =>
    possible ? link(state, { page: to }, { class: "button" }, label)
      : element("span", { class: "button off" }, label);
  return element("span", { class: "pager" },
    step(page - 1, "Previous", page > 0),
    `${formatCount(first + 1)}–${formatCount(Math.min(total, first + corpus.page_rows))}`,
    step(page + 1, "Next", first + corpus.page_rows < total));
}

// Fetched first, so that a refusal is shown and not saved as the file.
async function save(event) {
  event.preventDefault();
  const { href, parentElement } = event.currentTarget;
  parentElement.querySelector("[role=alert]")?.remove();
  try {
    const response = await fetch(href);
    if (!response.ok) throw new Error((await response.json()).error);
    const download = response.headers.get("Content-Disposition").split("=")[1];
    const file = URL.createObjectURL(await response.blob());
    element("a", { href: file, download }).click();
    setTimeout(() => URL.revokeObjectURL(file), 60_000);
  } catch (error) {
    parentElement.append(element("span", { role: "alert" }, error.message));
  }
}

export function toolbar(summary, state, ...more) {
  const formats = ["csv", "tsv", "html"].map((format) =>
    element("a", { href: "api/export" + addressOf({ ...state, format }), click: save },
      format.toUpperCase()));
  return element("div", { class: "toolbar" },
    element("strong", { role: "status" }, summary), ...more,
    element("span", { class: "export" }, "Export", formats));
}
