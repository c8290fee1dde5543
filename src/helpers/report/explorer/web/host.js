// Where newer data comes from: the server of a live page, or the widget around the page in a notebook.
import { $ } from "./dom.js";
import { loadResult } from "./result.js";
import { unpack } from "./unpack.js";

const POLL_PAUSE = 3000; // milliseconds
// Set once a widget has answered: how many of its edits can be undone, and why the last one failed.
export const widget = { isPresent: false, isBusy: false, undoable: 0, error: "" };

// Takes over the data and the prose of a newer page. The reader's view stays as it is.
async function adoptPage(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  loadResult(await unpack(page.querySelector("#data").textContent));
  for (const id of ["#lead", "#notes", "#about"]) $(id).replaceWith(page.querySelector(id));
}

export async function followServer(redraw, knownTag) {
  let tag = knownTag;
  try {
    const response = await fetch(location.href, { cache: "no-cache" });
    if (!response.ok) throw new Error(response.statusText);
    const newest = response.headers.get("ETag");
    if (!newest || newest !== tag) {
      await adoptPage(await response.text());
      redraw();
    } else await response.body.cancel();
    tag = newest;
    $("#connection").textContent = " · live";
  } catch {
    $("#connection").textContent = " · not updating: the server does not answer";
  }
  setTimeout(followServer, POLL_PAUSE, redraw, tag);
}

// A sandboxed frame cannot name the origin of the notebook around it.
export const tellWidget = (message) => parent.postMessage(message, "*");

export function followWidget(redraw) {
  let queue = Promise.resolve();
  const receive = async ({ page, undoable, error }) => {
    if (page) await adoptPage(page);
    Object.assign(widget, { isPresent: true, isBusy: false, undoable, error });
    redraw();
  };
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.eventbook === "update") queue = queue.then(() => receive(data));
  });
  tellWidget({ eventbook: "ready" });
}
