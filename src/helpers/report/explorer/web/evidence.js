// Who began an event, who spread it, and what its posts have in common.
import { count, html, isolated, many } from "./dom.js";
import { evenSample, grouped } from "./lists.js";
import { authorLink, keywordQuery, postFigure } from "./parts.js";
import {
  authorOf,
  eventNoun,
  eventOf,
  firstCopyOf,
  foldedTextOf,
  isTrends,
  keywordsOf,
  result,
  threadsOf,
  timeOf,
} from "./result.js";
import { parseQuery, satisfies } from "./search.js";
import { duration } from "./times.js";

const MOST_COPIED = 3;
const MOST_AUTHORS = 5;
const SHARED_WORDS = 6;
const COMPARED_POSTS = 4000;
const panel = (id, heading, ...content) => html("section", { id }, html("h3", {}, heading), content);
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export function beginning({ event, clauses }) {
  const [first] = event.rows;
  const hasSource = eventOf(event.source) === event;
  const quote = (row, label) => postFigure(row, clauses, { label, brief: true });
  if (isTrends()) return hasSource && panel("began", "The post that stands for it", quote(event.source));
  return panel(
    "began",
    "Who began it",
    hasSource && quote(event.source, "Source"),
    (!hasSource || first !== event.source) && quote(first, "Earliest"),
  );
}

export function spreading({ event, clauses }) {
  const repeated = (groups, most) => groups.filter(([, rows]) => rows.length > 1).slice(0, most);
  const copied = repeated(grouped(event.rows, firstCopyOf), MOST_COPIED);
  const authors = repeated(grouped(event.rows.filter(authorOf), authorOf), MOST_AUTHORS);
  return (
    copied.length + authors.length > 0 &&
    panel(
      "spread",
      isTrends() ? "Most repeated" : "Who spread it",
      copied.map(([, rows]) =>
        postFigure(rows[0], clauses, { label: `Posted ${count(rows.length)} times`, brief: true }),
      ),
      authors.length > 0 &&
        html(
          "table",
          {},
          html("tr", {}, html("th", {}, "Most active"), html("th", { class: "number" }, "Posts")),
          authors.map(([author, rows]) =>
            html("tr", {}, html("td", {}, authorLink(author)), html("td", { class: "number" }, count(rows.length))),
          ),
        ),
    )
  );
}

// The shortest time that holds half of these posts.
function densestHalf(rows) {
  const half = Math.floor(rows.length / 2);
  return rows.slice(half).reduce((least, row, place) => Math.min(least, timeOf(row) - timeOf(rows[place])), Infinity);
}

export function likeness({ event }) {
  if (event.rows.length < 2) return null;
  const inside = evenSample(event.rows, COMPARED_POSTS);
  const outside = evenSample(
    result.rows.filter((row) => eventOf(row) !== event),
    COMPARED_POSTS,
  );
  const shares = keywordsOf(event)
    .map((word) => {
      const clauses = parseQuery(keywordQuery(word, inside));
      const share = (rows) => rows.filter((row) => satisfies(foldedTextOf(row), clauses)).length / (rows.length || 1);
      return { word, here: share(inside), elsewhere: share(outside) };
    })
    .sort((a, b) => b.here - b.elsewhere - (a.here - a.elsewhere));
  const line = ({ word, here, elsewhere }) =>
    html(
      "tr",
      {},
      html("td", {}, isolated(word)),
      html("td", { class: "number share", style: `--share:${100 * here}%` }, percent(here)),
      html("td", { class: "number share", style: `--share:${100 * elsewhere}%` }, percent(elsewhere)),
    );
  const distinct = new Set(event.rows.map(firstCopyOf)).size;
  const span = Math.max(densestHalf(event.rows), result.data.grain);
  const threads = threadsOf(event).length;
  const isSampled = inside.length < event.rows.length || outside.length < result.rows.length - event.rows.length;
  return panel(
    "why",
    isTrends() ? "What sets it apart" : "Why it is one event",
    !isTrends() &&
      html(
        "p",
        {},
        distinct === 1 ? "Its posts are copies of one text. " : `It has ${many(distinct, "distinct post")}. `,
        `Half of the posts came within ${duration(span)}.`,
        threads > 1 &&
          ` They form ${threads} threads of like wording. Threads are joined when they rise and fade together and share keywords, or by an edit.`,
      ),
    shares.length > 0 &&
      html(
        "table",
        {},
        html(
          "tr",
          {},
          html("th", {}, "Posts with"),
          html("th", { class: "number" }, "Here"),
          html("th", { class: "number" }, "Elsewhere"),
        ),
        shares.slice(0, SHARED_WORDS).map(line),
      ),
    isSampled &&
      html(
        "p",
        { class: "muted" },
        `Counted in up to ${count(COMPARED_POSTS)} posts of this ${eventNoun()} and of the rest.`,
      ),
  );
}
