// Text reaches the page only as text nodes and attribute values, so a corpus cannot bring markup.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  fill(node, children);
  return node;
}

// Children may be nested in arrays, and those that are false or empty are left out.
export const fill = (node, ...children) =>
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));

export const button = (label, click, attributes = {}) =>
  element("button", { type: "button", class: "button", click, ...attributes }, label);

export const option = (value, label = value) => element("option", { value }, label);

export const advice = (...children) => element("p", { class: "empty" }, children);

export const smallPrint = (text) => text && element("p", { class: "method" }, text);

export const alertOf = (error) =>
  element("div", { role: "alert" }, error.message, error.excerpt && element("pre", {}, error.excerpt));

export const notesOf = (notes) => notes.length > 0 &&
  element("ul", { class: "notes" }, notes.map((note) =>
    element("li", { class: note.is_warning && "warning" },
      element("b", {}, note.is_warning ? "Warning: " : "Note: "), note.text)));

export const fieldsOf = (fields) =>
  fields.map(([name, value]) => element("span", {}, element("b", {}, name), " ", element("bdi", {}, value)));

export const formatCount = (count) => count.toLocaleString("en");

export const formatReal = (value, digits = 2) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export function formatBytes(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${formatReal(bytes / 1000 ** power, power && 1)} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

export const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const shortName = (path) => path.replace(/^[^#]*\//, "");
