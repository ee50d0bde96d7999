import { routeOf, saveExport } from "./api.js";
import { button, element, formatCount } from "./dom.js";
import { changed, go, link } from "./state.js";

export function pager(state, pages, page = Number(state.page || 0)) {
  if (pages <= 1) return null;
  const step = (to, label) =>
    to >= 0 && to < pages ? link(state, { page: to }, { class: "button" }, label)
      : element("span", { class: "button off" }, label);
  const jump = ({ target }) => {
    if (target.value) go(changed(state, { page: Math.min(Math.max(Math.round(target.value), 1), pages) - 1 }));
  };
  return element("span", { class: "pager" },
    step(page - 1, "Previous"),
    element("input", { type: "number", min: 1, max: pages, value: page + 1, "aria-label": "Page", change: jump }),
    `of ${formatCount(pages)}`,
    step(page + 1, "Next"));
}

// A link that runs `save`, and shows beside itself why that failed.
export function saveLink(label, href, save) {
  const click = async (event) => {
    event.preventDefault();
    const { parentElement } = event.currentTarget;
    parentElement.querySelector("[role=alert]")?.remove();
    try {
      await save();
    } catch (error) {
      parentElement.append(element("span", { role: "alert" }, error.message));
    }
  };
  return element("a", { href, click }, label);
}

export function exports(request) {
  return element("span", { class: "export" }, "Export", ["xlsx", "csv", "tsv", "html"].map((format) => {
    const address = routeOf("export", { ...request, format });
    return saveLink(format.toUpperCase(), address, () => saveExport(address));
  }));
}

export const toolbar = (summary, ...more) =>
  element("div", { class: "toolbar" }, summary && element("strong", { role: "status" }, summary), more);

export function commandOf(command) {
  const text = element("code", {}, command);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard.writeText(command).then(() => { target.textContent = "Copied"; }, () => {});
  };
  return command && element("div", { class: "command" },
    element("span", {}, "Command"), text, button("Copy", copy));
}
