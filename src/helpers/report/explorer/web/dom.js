// Elements from plain values. Users' text only ever becomes a text node or an attribute's value.
export const $ = (selector) => document.querySelector(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  return refill(element, children);
}

// Children may be nested in lists, and those that are false or empty are left out.
export function refill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// `data-key` names a control, so that it gets the focus back when the page is drawn again.
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

// A labelled choice among [value, text] pairs.
export function chooser(label, choices, chosen, choose) {
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen && "" }, text));
  const onchange = (input) => choose(input.target.value);
  return html("label", {}, label, " ", html("select", { "data-key": label, "aria-label": label, onchange }, options));
}

// A name or word is isolated, so that a right-to-left one does not reorder its neighbours.
export const isolated = (text) => html("bdi", {}, text);
export const joined = (parts, separator = " · ") =>
  parts.filter(Boolean).map((part, place) => [place > 0 && separator, part]);
export const wordList = (words) => joined(words.map(isolated), ", ");

export const count = (number) => number.toLocaleString("en");
export const many = (number, one, more = one + "s") => `${count(number)} ${number === 1 ? one : more}`;
export const shortened = (text, length) =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/u, "") + "…" : text;

export function download(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
