// The data, and the small parts that the page is built from. Users' text only ever becomes text nodes.
const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const eventsById = new Map(data.events.map((event) => [event.event, event]));
const MINUTE = 60, HOUR = 3600, DAY = 86400, YEAR = 365 * DAY;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS($("#chart").namespaceURI, tag), attributes, children);

const within = (number, low, high) => Math.max(low, Math.min(number, high));
const count = (number) => number.toLocaleString("en");
const many = (number, one, more = one + "s") => `${count(number)} ${number === 1 ? one : more}`;
const fold = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const utc = (time) => new Date(time * 1000);
const year = (time) => utc(time).getUTCFullYear();
const month = (time) => MONTHS[utc(time).getUTCMonth()];
const day = (time) => `${utc(time).getUTCDate()} ${month(time)}`;
const date = (time) => `${day(time)} ${year(time)}`;
const clock = (time, seconds) => utc(time).toISOString().split("T")[1].slice(0, seconds ? 8 : 5);

// As much of a time as tells it from the others in the report.
function moment(time) {
  const [first, last] = data.period;
  if (year(first) !== year(last) || year(time) !== year(first)) return `${date(time)}, ${clock(time)}`;
  return date(first) === date(last) && date(time) === date(first) ? clock(time) : `${day(time)}, ${clock(time)}`;
}

function between(first, last) {
  if (date(first) !== date(last)) {
    const named = year(first) === year(last) ? day : date;
    return last - first > 3 * DAY ? `${named(first)} – ${date(last)}` : `${moment(first)} – ${moment(last)}`;
  }
  return clock(first) === clock(last) ? moment(first) : `${moment(first)} – ${clock(last)}`;
}

// Each word is isolated, so that a right-to-left one does not reorder its neighbours.
const words = (list) => list.map((word, place) => [place > 0 && ", ", html("bdi", {}, word)]);

// When an event or a story peaked, how large it is, and its first keywords.
const gist = (group, keywords) => html(
  "span",
  { class: "muted line" },
  html("time", {}, moment(group.peak)),
  ` · ${many(group.posts, "post")}`,
  group.keywords.length > 0 && [" · ", words(group.keywords.slice(0, keywords))],
);

function sparkline(counts, label) {
  const most = Math.max(...counts, 1);
  const bars = counts.map((posts, place) => (posts ? `M${place} 24v${-Math.max(1, (24 * posts) / most)}h.8V24z` : ""));
  return svg(
    "svg",
    { class: "spark", viewBox: `0 0 ${counts.length} 24`, preserveAspectRatio: "none", role: "img" },
    svg("title", {}, label),
    svg("path", { d: bars.join("") }),
  );
}
