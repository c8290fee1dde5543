// What is in view, as files: posts or events as CSV, and the chart as SVG.
import { pinLetter } from "./chart.js";
import { $, download, shortened, svg } from "./dom.js";
import { titleOf } from "./overview.js";
import { eventNoun, eventOf, facetValue, idOf, isTrends, result, textOf, threadOf, timeOf } from "./result.js";
import { isoTime, moment } from "./times.js";

const DRAWN_STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "paint-order",
  "font-size",
  "font-weight",
  "text-anchor",
];
const LINE_HEIGHT = 18;
const MARGIN = 16;
const LETTER_WIDTH = 7;

// As in the result's own tables, an apostrophe keeps a spreadsheet from reading a text as a formula.
function csvCell(value = "") {
  if (typeof value === "number") return value;
  return `"${value.replace(/^(?='*(?:\s*[=+\-@]|[\t\r]))/, "'").replaceAll('"', '""')}"`;
}

// `columns` are [name, function of an item].
function saveTable(name, items, columns) {
  const lines = [
    columns.map(([header]) => header),
    ...items.map((item) => columns.map(([, valueOf]) => valueOf(item))),
  ];
  download(name, "text/csv", [
    "\ufeff",
    ...lines.map((cells) => cells.map((cell) => csvCell(cell)).join(",") + "\r\n"),
  ]);
}

export function savePosts(rows) {
  const groups = isTrends()
    ? []
    : [
        ["story", (row) => eventOf(row)?.story],
        ["thread", threadOf],
      ];
  saveTable("selected-posts.csv", rows, [
    ["id", idOf],
    ["time", (row) => isoTime(timeOf(row))],
    ["text", textOf],
    [eventNoun(), (row) => eventOf(row)?.number],
    ...groups,
    ...result.data.facets.map((facet) => [facet.name, (row) => facetValue(facet, row)]),
  ]);
}

export function saveGroups(groups, noun, plural) {
  const own = ["story", "kind", "title", "keywords"].filter((name) => groups[0]?.[name] !== undefined);
  saveTable(`selected-${plural}.csv`, groups, [
    [noun, (group) => group.number],
    ["onset", (group) => isoTime(group.onset)],
    ["posts", (group) => group.size],
    ...own.map((name) => [name, (group) => group[name]]),
  ]);
}

// The chart with its styles written in, above its legend and the titles of its pins.
export function saveChart(pins) {
  const chart = $("#chart");
  const copy = chart.cloneNode(true);
  const originals = chart.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, place) => {
    const style = getComputedStyle(originals[place]);
    for (const name of DRAWN_STYLES) element.setAttribute(name, style.getPropertyValue(name));
  });
  const { width, height } = chart.viewBox.baseVal;
  const card = getComputedStyle($("#stage"));
  const keys = [...$("#legend").children].map((key) => [key.textContent, key.querySelector("i")]);
  const lines = [
    [`${$("#range").textContent}, times in ${$("#zone").textContent}`],
    ...["#heading h2", "#matched"].filter($).map((part) => [$(part).textContent]),
    ...keys,
    ...pins.map(({ event }, place) => [`${pinLetter(place)} · ${moment(event.onset)} · ${titleOf(event)}`]),
  ];
  const caption = lines.map(([text, swatch], place) => {
    const y = height + (place + 1) * LINE_HEIGHT;
    return [
      swatch && svg("rect", { y: y - 10, width: 10, height: 10, fill: getComputedStyle(swatch).backgroundColor }),
      svg("text", { x: swatch ? 16 : 0, y, fill: card.color }, shortened(text, Math.floor(width / LETTER_WIDTH))),
    ];
  });
  const size = { width: width + 2 * MARGIN, height: height + lines.length * LINE_HEIGHT + 2 * MARGIN };
  const picture = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": "sans-serif", "font-size": 12 },
    svg("rect", { ...size, fill: card.backgroundColor }),
    svg("g", { transform: `translate(${MARGIN} ${MARGIN})` }, [...copy.children], caption),
  );
  // XML has no way to write most control characters, which a post may hold.
  download("chart.svg", "image/svg+xml", [
    new XMLSerializer().serializeToString(picture).replace(/[\p{Cc}\ufffe\uffff]/gu, " "),
  ]);
}
