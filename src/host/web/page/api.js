import { element } from "./dom.js";
import { addressOf } from "./state.js";

const STOPPED = "wordwarp has stopped; start it again";
let view = new AbortController();

// The server stops working on a request when its connection closes.
export function abandonRequests() {
  view.abort();
  view = new AbortController();
  return view.signal;
}

export const routeOf = (route, parameters = {}) => `api/${route}${addressOf(parameters)}`;

export function errorIn(body) {
  try {
    const { error, excerpt } = JSON.parse(body);
    return Object.assign(new Error(error), { excerpt });
  } catch {
    return new Error(body || "that is too long for the page");
  }
}

async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(STOPPED);
  });
  if (!response.ok) throw errorIn(await response.text());
  return response;
}

export const ask = async (route, parameters, signal = view.signal) =>
  (await request(routeOf(route, parameters), { signal })).json();

export const post = async (route, parameters) =>
  (await request(routeOf(route, parameters), { method: "POST" })).json();

// Unlike fetch, this can tell how much has been sent.
export const postFile = (parameters, file, onProgress, signal) => new Promise((resolve, reject) => {
  signal.throwIfAborted();
  const sending = new XMLHttpRequest();
  const abort = () => sending.abort();
  signal.addEventListener("abort", abort);
  sending.upload.onprogress = ({ loaded }) => onProgress(loaded);
  sending.onloadend = () => {
    signal.removeEventListener("abort", abort);
    if (sending.status === 200) resolve();
    else if (sending.status > 0) reject(errorIn(sending.responseText));
    else reject(signal.reason ?? new Error(`${file.name} could not be sent; it may have changed, or ${STOPPED}`));
  };
  sending.open("POST", routeOf("file", parameters));
  sending.send(file);
});

export function saveBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Fetched first, so that a refusal is shown and not saved as the file.
export async function saveExport(address) {
  const response = await request(address);
  saveBlob(await response.blob(), response.headers.get("Content-Disposition").split("=")[1]);
}
