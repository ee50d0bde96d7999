// Text reaches the page only as text nodes and attribute values, so a corpus cannot bring markup.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const formatCount = (count) => count.toLocaleString("en");

export const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const shortName = (path) => path.replace(/^[^#]*\//, "");
