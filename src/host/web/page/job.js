import { ask, post } from "./api.js";
import { alertOf, button, element, fill, notesOf } from "./dom.js";
import { addressOf, go } from "./state.js";

const MILLISECONDS_BETWEEN_LOOKS = 150;

// A bar with a button to cancel, and room for notes.
export function progressPanel(title, cancel) {
  const bar = element("progress", { "aria-label": title });
  const phase = element("span", { class: "method" });
  const notes = element("div");
  const stop = button("Cancel", cancel);
  const node = element("section", { class: "job" },
    element("h3", {}, title), element("div", { class: "progress" }, bar, phase, stop), notes);
  return {
    node,
    focus: () => stop.focus(),
    show(name, share, said = []) {
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
      phase.textContent = share === null ? name : `${name}, ${Math.floor(100 * share)}%`;
      if (said.length !== notes.querySelectorAll("li").length) fill(notes, notesOf(said));
    },
  };
}

// Follows the server's job in `place`, until it ends or the page moves on. A corpus that has notes
// waits for them to be read.
export async function watchJob(job, place, view) {
  try {
    let status = await ask("job", { job });
    const panel = progressPanel(status.title, () => post("cancel", { job }));
    fill(place, panel.node);
    panel.focus();
    for (; status.state === "running"; status = await ask("job", { job })) {
      panel.show(status.phase || "starting", status.share, status.notes);
      await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
      if (!place.isConnected) return;
    }
    const href = addressOf({ ...view, corpus: status.corpus });
    if (status.state === "done" && status.notes.length === 0) return go(href);
    const open = element("a", { class: "go", href }, "Open the corpus");
    const endings = {
      done: [element("h3", { role: "status" }, "Ready"), notesOf(status.notes), open],
      failed: [alertOf({ message: status.error }), notesOf(status.notes)],
      cancelled: element("p", { role: "status" }, "Cancelled. Nothing was changed."),
    };
    fill(place, element("section", { class: "job" }, endings[status.state]));
    open.focus();
  } catch (error) {
    fill(place, alertOf(error));
  }
}
