// What the reader is looking at. It lives after the # of the address, so Back, reload and links all keep it.
import { html } from "./dom.js";

// A page in a notebook has no address of its own.
const HAS_ADDRESS = location.protocol !== "about:";
export const FILTER = "where.";
// What belongs to one event or story, and is left behind on the way to another.
export const NO_DETAIL = { event: "", story: "", thread: "", zoom: "", posts: "", parts: "" };

// Each value is text, and one that is absent is undefined.
export let state = {};
let stateChanged = () => {};

const parsedState = (text) => Object.fromEntries(new URLSearchParams(text));

function addressWith(changes) {
  const entries = Object.entries({ ...state, ...changes }).filter(([, value]) => value !== "" && value !== undefined);
  return new URLSearchParams(entries).toString().replaceAll("%3A", ":").replaceAll("%7E", "~");
}

function enterState(address) {
  const before = state;
  state = parsedState(address);
  stateChanged(before);
}

// With `replace`, as while typing, the change makes no further step for Back to undo.
export function go(changes, { replace = false } = {}) {
  const address = addressWith(changes);
  const isSame = address === addressWith({});
  if (HAS_ADDRESS) history[replace || isSame ? "replaceState" : "pushState"](null, "", `#${address}`);
  enterState(address);
}

export function viewLink(changes, attributes, ...children) {
  const onclick = (click) => {
    if (HAS_ADDRESS && (click.ctrlKey || click.metaKey || click.shiftKey)) return;
    click.preventDefault();
    go(changes);
  };
  return html("a", { href: `#${addressWith(changes)}`, onclick, ...attributes }, children);
}

export const toEvent = (event, story = "") => ({ ...NO_DETAIL, event: event.number, story });
export const toStory = (number) => ({ ...NO_DETAIL, story: number });

export function followAddress(listener) {
  stateChanged = listener;
  addEventListener("popstate", () => enterState(location.hash.slice(1)));
  state = parsedState(location.hash.slice(1));
}
