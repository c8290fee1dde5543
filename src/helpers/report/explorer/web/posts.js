// A list of posts, which can be ticked to be moved or saved.
import { go, state, viewLink } from "./address.js";
import { chooser, count, html, many } from "./dom.js";
import { grouped } from "./lists.js";
import { moreButtons, postFigure } from "./parts.js";
import { firstCopyOf, idOf, timeOf } from "./result.js";
import { shownCount } from "./view.js";
import { rangeText } from "./zoom.js";

const FIRST_POSTS = 100;
const POST_ORDERS = [
  ["", "oldest first"],
  ["newest", "newest first"],
  ["distinct", "without copies"],
  ["copied", "most copied first"],
];

// The rows that are ticked in the list on show. The page hears of a change through the event "ticked".
export const ticked = new Set();

function tickBox(rows) {
  const onchange = (input) => {
    for (const row of rows) ticked[input.target.checked ? "add" : "delete"](row);
    dispatchEvent(new Event("ticked"));
  };
  const label = `Select post ${idOf(rows[0])}`;
  return html("input", {
    type: "checkbox",
    "aria-label": label,
    "data-key": label,
    checked: ticked.has(rows[0]) && "",
    onchange,
  });
}

// Each entry is a post and the copies that it stands for.
function postEntries(rows) {
  if (state.sort === "copied") return grouped(rows, firstCopyOf).map(([, copies]) => copies);
  if (state.sort === "distinct")
    return grouped(rows, firstCopyOf)
      .map(([, copies]) => copies)
      .sort((a, b) => a[0] - b[0]);
  return (state.sort === "newest" ? rows.toReversed() : rows).map((row) => [row]);
}

// An event may hold a few posts from before it happened, such as predictions.
function fromOnset({ event, rows, limits }) {
  const early = event ? rows.filter((row) => timeOf(row) < event.onset).length : 0;
  const changes = early > 0 && early < rows.length && { zoom: rangeText([event.onset, limits[1]]), posts: "" };
  return (
    changes && viewLink(changes, { class: "skip", "data-key": "from onset" }, `Skip ${count(early)} before the onset`)
  );
}

export function postList(view) {
  const entries = postEntries(view.rows);
  const shown = shownCount("posts", FIRST_POSTS);
  const item = (rows) =>
    html(
      "li",
      { "data-item": `post ${rows[0]}`, tabindex: -1 },
      tickBox(rows),
      postFigure(rows[0], view.clauses, {
        withEvent: !view.event,
        label: rows.length > 1 && `Posted ${count(rows.length)} times`,
      }),
    );
  return html(
    "section",
    { id: "posts", "aria-label": "Posts" },
    html(
      "div",
      { class: "bar" },
      html("h3", {}, many(view.rows.length, "post")),
      fromOnset(view),
      view.rows.length > 1 && chooser("Show", POST_ORDERS, state.sort ?? "", (sort) => go({ sort, posts: "" })),
    ),
    html("ol", { class: "posts" }, entries.slice(0, shown).map(item)),
    moreButtons("posts", shown, entries.length, "posts"),
  );
}
