// Where newer data comes from: the server of a live page, or the widget around the page in a notebook.
import { $, button, refill } from "./dom.js";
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

// The server's newest page is taken unless it has the known tag. Gives its tag.
async function pollServer(knownTag, redraw) {
  const response = await fetch(location.href, { cache: "no-cache" });
  const tag = response.headers.get("ETag");
  if (!response.ok) throw new Error(`the server answers ${response.status}`);
  if (tag && tag === knownTag) await response.body.cancel();
  else {
    await adoptPage(await response.text());
    redraw();
  }
  return tag;
}

export function followServer(redraw) {
  let tag = null;
  let isPaused = false;
  const tell = (text) => $("#connection").textContent === ` · ${text}` || refill($("#connection"), ` · ${text}`);
  const togglePause = ({ target }) => {
    isPaused = !isPaused;
    target.textContent = isPaused ? "Resume" : "Pause";
    tell(isPaused ? "paused" : "live");
  };
  const poll = async () => {
    try {
      if (!isPaused) tag = await pollServer(tag, redraw);
      if (!isPaused) tell("live");
    } catch (error) {
      tell(`not updating: ${error.message}`);
    }
    setTimeout(poll, POLL_PAUSE);
  };
  $("#connection").after(button("Pause", togglePause, { id: "pause", class: "link" }));
  poll();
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
