// The small parts that several views are built from.
import { FILTER, NO_DETAIL, go, toEvent, viewLink } from "./address.js";
import { button, count, html, isolated, joined, svg } from "./dom.js";
import { histogram, largest } from "./lists.js";
import { platformLink } from "./platforms.js";
import { authorOf, eventNoun, eventOf, facetValue, foldedTextOf, idOf, result, textOf, timeOf } from "./result.js";
import { matchedSpans, parseQuery, satisfies } from "./search.js";
import { isoTime, moment } from "./times.js";

const SPARK_BINS = 48;
const EXCERPT = 400;
const BEFORE_MATCH = 80;
const MOST_ADDED = 200;
const MOST_AT_ONCE = 5000;

export function highlighted(text, clauses) {
  const parts = [];
  let done = 0;
  for (const [start, end] of matchedSpans(text, clauses)) {
    parts.push(text.slice(done, start), html("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

// A long text is cut to the part around its first match, until the reader asks for all of it.
function quotation(text, clauses) {
  const quote = html("blockquote", { dir: "auto", tabindex: -1 });
  const whole = () => quote.replaceChildren(...highlighted(text, clauses));
  if (text.length <= 2 * EXCERPT) whole();
  else {
    const start = Math.max((matchedSpans(text, clauses)[0]?.[0] ?? 0) - BEFORE_MATCH, 0);
    const excerpt = `${start ? "…" : ""}${text.slice(start, start + EXCERPT).toWellFormed()}… `;
    quote.append(
      ...highlighted(excerpt, clauses),
      button("Read all", () => (whole(), quote.focus()), { class: "link" }),
    );
  }
  return quote;
}

export const authorLink = (author) =>
  viewLink(
    { ...NO_DETAIL, tab: "posts", q: "", [FILTER + "user"]: author },
    { title: "This author's posts" },
    isolated(author),
  );

export function postFigure(row, clauses, { label, withEvent = false, brief = false } = {}) {
  const { platform, pseudonyms, facets } = result.data;
  const event = withEvent && eventOf(row);
  const link = !pseudonyms && platformLink(idOf(row), timeOf(row), platform);
  const kept = facets.filter((facet) => !["user", "language"].includes(facet.name) && facetValue(facet, row));
  const caption = joined([
    label && html("b", {}, label),
    html("time", { datetime: isoTime(timeOf(row)) }, moment(timeOf(row), true)),
    authorOf(row) && authorLink(authorOf(row)),
    event && viewLink(toEvent(event), { "data-key": `post ${row}` }, `${eventNoun()} ${event.number}`),
    ...(brief ? [] : kept).map((facet) => [isolated(facet.name), " ", isolated(facetValue(facet, row))]),
    !brief && html("span", { class: "id" }, "id ", isolated(idOf(row))),
  ]);
  const away = link && html("a", { href: link[1], target: "_blank", rel: "noopener noreferrer" }, `open on ${link[0]}`);
  if (away) caption.push(html("span", { class: "away" }, " · ", away));
  return html(
    "figure",
    { class: "post" },
    quotation(textOf(row), clauses),
    html("figcaption", { class: "muted" }, caption),
  );
}

// A keyword stands for its other forms too. Where a group holds only those, the search takes it as part of a word.
export function keywordQuery(word, rows) {
  const query = /^-|^OR$/.test(word) ? `"${word}"` : word;
  const clauses = parseQuery(query);
  return rows.some((row) => satisfies(foldedTextOf(row), clauses)) ? query : `"*${word}*"`;
}

// Each keyword leads to the posts of its group that hold it. `changes` open the group.
export function keywordChips(words, rows, changes) {
  const chip = (word) =>
    button(word, () => go({ ...changes, q: keywordQuery(word, rows) }), { dir: "auto", "data-key": `keyword ${word}` });
  return html(
    "ul",
    { class: "keywords" },
    words.map((word) => html("li", {}, chip(word))),
  );
}

// The posts over a range of time, by default from the first of them to the last.
export function sparkline(rows, [first, last] = [timeOf(rows[0]), timeOf(rows.at(-1)) + 1]) {
  if (first + 1 === last) return null;
  const edges = Array.from({ length: SPARK_BINS + 1 }, (_, place) => first + ((last - first) * place) / SPARK_BINS);
  const counts = histogram(rows.map(timeOf), edges);
  const most = largest(counts, 1);
  const bars = counts.map((posts, place) => (posts ? `M${place} 24v${-Math.max(1, (24 * posts) / most)}h.8V24z` : ""));
  const attributes = {
    class: "spark",
    viewBox: `0 0 ${SPARK_BINS} 24`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  return svg("svg", attributes, svg("path", { d: bars.join("") }));
}

// The end of a list that shows `shown` of its `total` items. The address keeps that number under `key`.
export function moreButtons(key, shown, total, noun) {
  if (shown >= total) return null;
  const show = (number) => () => go({ [key]: number }, { replace: true });
  const next = shown + Math.min(2 * shown, MOST_ADDED);
  return html(
    "p",
    { class: "more" },
    html("span", { class: "muted" }, `${count(shown)} of ${count(total)} ${noun}`),
    next < total && button("More", show(next), { "data-key": `more ${key}`, "aria-label": `More ${noun}` }),
    (total <= MOST_AT_ONCE || next >= total) &&
      button("All", show(total), { "data-key": `more all ${key}`, "aria-label": `All ${noun}` }),
  );
}
