import { ask } from "./api.js";
import { alertOf, button, countOf, element, fill, formatCount, formatReal, shortName, smallPrint } from "./dom.js";
import { allOf, describePick, filterOf, filterOfPick, readPick } from "./filters.js";
import { changed, go } from "./state.js";

const OPEN_FIELDS = 6;

const describeSize = (size, corpus) =>
  `${countOf(size.tokens, "token")} (${formatReal((100 * size.tokens) / corpus.tokens, 1)}%) in ` +
  countOf(size.documents, "document");

function tickList(name, field, choice, find) {
  const list = element("div", { class: "ticks" });
  const tick = (value, isOn) => {
    const others = [choice.pick[name]].flat().filter((own) => typeof own === "string" && own !== value);
    const values = isOn ? [...others, value] : others;
    choice.set(name, values.length > 0 ? values : undefined);
  };
  const show = ({ values, total }) => fill(list,
    values.map(({ value, tokens }) => element("label", { title: value },
      element("input", {
        type: "checkbox",
        checked: Boolean(choice.pick[name]?.includes?.(value)),
        change: ({ target }) => tick(value, target.checked),
      }),
      element("bdi", {}, name === "document" ? shortName(value) : value),
      element("small", {}, formatCount(tokens)))),
    total > values.length && smallPrint(`The largest ${values.length} of ${formatCount(total)}`));
  show(field);
  const narrow = async ({ target }) => {
    const typed = target.value;
    const found = await find(typed);
    if (typed === target.value) show(found);
  };
  return [
    field.total > 12 && element("input", { type: "search", placeholder: "Find", "aria-label": `Find in ${name}`, input: narrow }),
    list,
  ];
}

function range(name, { steps }, choice) {
  const last = steps.length - 1;
  const most = Math.max(...steps.map((step) => step.tokens));
  const bars = steps.map((step) => {
    const bar = element("i", { title: `${step.low}: ${countOf(step.tokens, "token")}` });
    bar.style.height = `${(100 * step.tokens) / most}%`;
    return bar;
  });
  const ends = ["low", "high"].map((end) => {
    const chosen = steps.findIndex((step) => step[end] === choice.pick[name]?.[end]);
    const slider = element("input", {
      type: "range", max: last, value: chosen >= 0 ? chosen : end === "low" ? 0 : last,
      "aria-label": `${name} ${end === "low" ? "from" : "to"}`,
      input: () => drag(slider),
    });
    return { end, slider, shown: element("output") };
  });
  const places = () => ends.map(({ slider }) => slider.valueAsNumber);
  function draw() {
    const [low, high] = places();
    bars.forEach((bar, at) => bar.classList.toggle("on", at >= low && at <= high));
    for (const { end, slider, shown } of ends) shown.value = slider.ariaValueText = steps[slider.value][end];
  }
  function drag(moved) {
    if (places()[0] > places()[1]) for (const { slider } of ends) slider.value = moved.value;
    const [low, high] = places();
    draw();
    choice.set(name, low > 0 || high < last ? { low: steps[low].low, high: steps[high].high } : undefined);
  }
  draw();
  return element("div", { class: "range" },
    element("div", { class: "bars" }, bars),
    ends.map(({ end, slider, shown }) => [element("span", {}, end === "low" ? "From" : "To"), slider, shown]));
}

function fieldSection(name, isOpen, choice, id) {
  const body = element("div");
  const load = async () => {
    if (body.hasChildNodes()) return;
    const find = (typed) => ask("field", { corpus: id, name, find: typed });
    const field = await find("").catch((error) => fill(body, alertOf(error)));
    if (field) fill(body, field.steps.length > 1 ? range(name, field, choice) : tickList(name, field, choice, find));
  };
  return element("details", { open: isOpen, toggle: load }, element("summary", {}, name), body);
}

async function choose(state, names, id, title) {
  const corpus = await ask("corpus", { corpus: id });
  const size = element("div", { class: "size", "aria-live": "polite" });
  const typed = element("input", {
    class: "code", value: state[names.typed] ?? "", spellcheck: "false", autocomplete: "off",
    placeholder: `${corpus.filters.at(-1)} != "..."`, input: () => measure(),
  });
  const choice = {
    pick: readPick(state[names.pick]),
    set(name, own) {
      if (own) this.pick[name] = own;
      else delete this.pick[name];
      measure();
    },
  };
  let measuring = new AbortController();
  async function measure() {
    measuring.abort();
    measuring = new AbortController();
    const where = allOf(filterOfPick(choice.pick), typed.value);
    try {
      fill(size, describeSize(await ask("size", { corpus: id, where }, measuring.signal), corpus));
    } catch (error) {
      if (error.name !== "AbortError") fill(size, alertOf(error));
    }
  }
  const use = (pick, where) => {
    dialog.close();
    const text = Object.keys(pick).length > 0 && JSON.stringify(pick);
    go(changed(state, { [names.pick]: text, [names.typed]: where }));
  };
  const submit = (event) => {
    event.preventDefault();
    use(choice.pick, typed.value);
  };
  const fields = [...corpus.filters.slice(1), corpus.filters[0]];
  const dialog = element("dialog", { "aria-label": title, close: () => dialog.remove() },
    element("form", { submit },
      element("h2", {}, title),
      element("div", { class: "choices" },
        fields.map((name, at) => fieldSection(name, at < OPEN_FIELDS || name in choice.pick, choice, id))),
      element("label", { class: "typed" }, "And where", typed),
      element("footer", {}, size,
        button("Clear", () => use({}, "")),
        button("Cancel", () => dialog.close()),
        element("button", { class: "go" }, "Use these"))));
  document.body.append(dialog);
  dialog.showModal();
  measure();
}

// Says what is chosen of the corpus with that id and how large it is, and opens the dialog.
export function subcorpusButton(state, names, { id, title, unchosen }) {
  const chosen = [...describePick(readPick(state[names.pick])), state[names.typed]].filter(Boolean).join("; ");
  const size = element("small");
  if (chosen) {
    ask("size", { corpus: id, where: filterOf(state, names) }).then(
      ({ tokens }) => fill(size, countOf(tokens, "token")),
      () => fill(size));  // The view shows what is wrong with the filter.
  }
  return button([element("bdi", {}, chosen || unchosen), size, "▾"], () => choose(state, names, id, title),
    { class: chosen ? "button chooser on" : "button chooser", "aria-label": title, "aria-haspopup": "dialog", title: chosen });
}
