import { saveBlob } from "./api.js";
import { element } from "./dom.js";
import { saveLink } from "./toolbar.js";

const SVG = "http://www.w3.org/2000/svg";
// Pixels for each unit of the chart, which is enough for print.
const PNG_SCALE = 3;

async function pngOf(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("the chart is too large for a PNG; save it as SVG");
  return png;
}

// The server draws the chart and escapes its text. `leadOf(row's number)` gives each mark its
// address and its title.
export function chartOf(svg, name, leadOf) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  for (const mark of picture.querySelectorAll("[data-row]")) {
    const { href, title } = leadOf(mark.dataset.row);
    const [anchor, tip] = ["a", "title"].map((tag) => document.createElementNS(SVG, tag));
    anchor.setAttribute("href", href);
    tip.textContent = title;
    mark.replaceWith(anchor);
    anchor.append(tip, mark);
  }
  return element("figure", {},
    element("div", { class: "scroller" }, picture),
    element("figcaption", { class: "export" }, "Save the chart as",
      saveLink("SVG", "#svg", () => saveBlob(new Blob([svg], { type: "image/svg+xml" }), `${name}.svg`)),
      saveLink("PNG", "#png", async () => saveBlob(await pngOf(svg), `${name}.png`))));
}
