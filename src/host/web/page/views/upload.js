import { ask, post, postFile } from "../api.js";
import { alertOf, button, countOf, element, fill, formatBytes, option, smallPrint } from "../dom.js";
import { progressPanel, watchJob } from "../job.js";

const FILES_AT_ONCE = 4;
const OWN_TAGGER = "file";
const NAME_PATTERN = "metadata-from-names";

// A folder gives its entries in batches, until an empty one.
async function filesUnder(entry) {
  const wait = (call) => new Promise(call);
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await wait(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await wait(reader.readEntries.bind(reader))).length > 0;) {
    files.push(await Promise.all(batch.map(filesUnder)));
  }
  return files.flat(2);
}

function droppedFiles({ items }) {
  const found = [...items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? filesUnder(entry) : { name: file.name, file };
  });
  return Promise.all(found).then((all) => all.flat());
}

function dropZone(take, fail) {
  const chooser = (label, attributes) => {
    const change = () => {
      take([...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
      input.value = "";
    };
    const input = element("input", { type: "file", hidden: "", change, ...attributes });
    return [input, button(label, () => input.click())];
  };
  const zone = element("div", {
    class: "drop",
    dragover: () => zone.classList.add("over"),
    dragleave: () => zone.classList.remove("over"),
    drop: ({ dataTransfer }) => {
      zone.classList.remove("over");
      droppedFiles(dataTransfer).then(take, fail);
    },
  },
  element("strong", {}, "Drop files, a folder or a zip here"),
  element("div", {}, chooser("Choose files", { multiple: "" }), chooser("Choose a folder", { webkitdirectory: "" })),
  smallPrint("Text, Word, PDF, EPUB, HTML, XML, subtitles, CSV, JSON, CoNLL-U or vertical text"));
  return zone;
}

const labelled = (title, control, help) =>
  element("label", {}, element("span", {}, title), control, help && element("small", {}, help));

// The server says which options there are.
function readingControl({ name, help, choices, is_switch: isSwitch }, stored) {
  const attributes = { name: name.replaceAll("-", "_") };
  const control = choices.length > 0 ? element("select", attributes, option("", "as usual"), choices.map((own) => option(own)))
    : element("input", { ...attributes, type: isSwitch ? "checkbox" : "text" });
  if (isSwitch) control.checked = name in stored;
  else control.value = stored[name] ?? "";
  return labelled(name.replaceAll("-", " "), control, help);
}

function taggerControls(library) {
  const file = element("input", { type: "file", "aria-label": "The tagger’s file", hidden: "" });
  const titleOf = ({ language, is_installed: isInstalled }) =>
    language[0].toUpperCase() + language.slice(1) + (isInstalled ? "" : " (needs a download, once)");
  const select = element("select", { name: "tagger", change: () => { file.hidden = select.value !== OWN_TAGGER; } },
    option("", "None"), library.taggers.map((own) => option(own.language, titleOf(own))), option(OWN_TAGGER, "From a file"));
  return { file, node: labelled("Tagger", [select, file], "Adds lemmas and word classes to plain text, for searches and sketches") };
}

async function sendAll(job, files, panel, signal) {
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  let sent = 0;
  const waiting = files.values();
  const work = async () => {
    for (const { name, role, file } of waiting) {
      let own = 0;
      await postFile({ job, name, role }, file, (loaded) => {
        sent += loaded - own;
        own = loaded;
        panel.show("copying", sent / (total || 1));
      }, signal);
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
}

async function upload(order, files, place) {
  const sending = new AbortController();
  const panel = progressPanel("Copying the files", () => sending.abort());
  fill(place, panel.node);
  panel.focus();
  let job;
  try {
    ({ job } = await post("upload", order));
    await sendAll(job, files, panel, sending.signal);
    await post("index", { job });
  } catch (error) {
    fill(place, sending.signal.aborted ? element("p", { role: "status" }, "Cancelled. Nothing was changed.") : alertOf(error));
    sending.abort();
    if (job) await post("cancel", { job }).catch(() => {});  // Other work may have taken its place.
    return;
  }
  await watchJob(job, place, { view: "documents" });
}

// For a new corpus, or to add to one that is `kept`.
export function uploadForm(library, kept) {
  const texts = new Map();
  const stored = kept?.reading ?? {};
  const chosen = element("div", { class: "chosen", "aria-live": "polite" });
  const place = element("div");
  const title = element("input", { name: "title", required: "", maxlength: 200 });
  const table = element("input", { type: "file" });
  const tagger = taggerControls(library);
  const bytesOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);

  function describeTexts() {
    const names = [...texts.keys()];
    const clear = () => {
      texts.clear();
      describeTexts();
    };
    fill(chosen, names.length > 0 && [
      element("b", {}, `${countOf(names.length, "file")}, ${formatBytes(bytesOf([...texts.values()]))}`),
      element("bdi", {}, names.slice(0, 3).join(", ") + (names.length > 3 ? ", …" : "")),
      button("Clear", clear),
    ]);
  }
  function take(files) {
    const isOther = ({ name, file }) => texts.has(name) &&
      ["size", "lastModified"].some((key) => texts.get(name).file[key] !== file[key]);
    const clash = files.find(isOther);
    fill(place, clash && alertOf({ message: `two files are named ${clash.name}; rename one, or drop their folders` }));
    if (clash || files.length === 0) return;
    for (const own of files) texts.set(own.name, own);
    title.value ||= files[0].name.split("/")[0].replace(/\.[^.]*$/, "");
    describeTexts();
  }
  function check(files, order) {
    if (texts.size === 0) return "choose some files first";
    if (order.tagger === OWN_TAGGER && tagger.file.files.length === 0) return "choose the tagger’s file";
    if (files.length > library.most_files) return `an upload may have ${countOf(library.most_files, "file")}; put them in a zip`;
    return bytesOf(files) > library.most_bytes && `an upload may have ${formatBytes(library.most_bytes)}; add the text in parts`;
  }
  async function submit(event) {
    event.preventDefault();
    const order = { ...Object.fromEntries(new FormData(event.target)), corpus: kept?.id };
    const extra = (role, input) => [...input.files].map((file) => ({ name: file.name, role, file }));
    const usesOwn = order.tagger === OWN_TAGGER;
    const files = [...texts.values(), ...extra("metadata", table), ...(usesOwn ? extra("tagger", tagger.file) : [])];
    const problem = check(files, order);
    if (problem) return fill(place, alertOf({ message: problem }));
    controls.disabled = true;
    await upload({ ...order, tagger: usesOwn ? "" : order.tagger }, files, place);
    controls.disabled = false;
  }

  const controls = element("fieldset", {},
    dropZone(take, (error) => fill(place, alertOf(error))),
    chosen,
    !kept && labelled("Name", title),
    labelled("Metadata in the file names",
      element("input", { name: "metadata_from_names", value: stored[NAME_PATTERN] ?? "", class: "code", spellcheck: "false" }),
      "For Dickens_Oliver_1839.txt, type {author}_{title}_{year}"),
    labelled("Metadata table", table, "A CSV with a row for each document, and a column that names it"),
    !kept && tagger.node,
    element("details", {}, element("summary", {}, "How to read the files"),
      library.reading.filter(({ name }) => name !== NAME_PATTERN).map((own) => readingControl(own, stored))),
    element("button", { class: "go" }, kept ? "Add to the corpus" : "Make the corpus"));
  return element("form", { class: "upload", submit }, controls, place);
}

export const addText = {
  name: "add",
  async show({ state }) {
    const library = await ask("library");
    return [element("h2", {}, "Add texts"), uploadForm(library, library.corpora.find(({ id }) => id === state.corpus))];
  },
};
