// One event: its facts, its threads and all its posts.
import { toEvent, toStory, viewLink } from "./address.js";
import { editButtons } from "./editing.js";
import { count, html, joined, many, shortened, wordList } from "./dom.js";
import { beginning, likeness, spreading } from "./evidence.js";
import { titleOf } from "./overview.js";
import { highlighted, keywordChips, moreButtons, sparkline } from "./parts.js";
import { postList } from "./posts.js";
import { authorOf, entitiesOf, isTrends, keywordsOf, result, textOf, threadsOf, typicalRow } from "./result.js";
import { linkLines } from "./story.js";
import { moment } from "./times.js";
import { mainPeriod, shownCount } from "./view.js";

const FIRST_THREADS = 5;
const LONGEST_THREAD_TITLE = 160;

export function eventHeading({ event, story, clauses }) {
  const authors = new Set(event.rows.map(authorOf).filter(Boolean)).size;
  const own = result.storiesByNumber.get(event.story);
  const facts = joined([
    html("b", {}, `${isTrends() ? "Window" : "Event"} ${event.number}`),
    event.kind,
    `${isTrends() ? "from" : "onset"} ${moment(event.onset)}`,
    moment(event.peak) !== moment(event.onset) && `peak ${moment(event.peak)}`,
    many(event.size, "post") + (authors && event.size === event.rows.length ? ` by ${many(authors, "author")}` : ""),
    event.stability >= 0 && `stability ${event.stability}%`,
    own &&
      viewLink(
        toStory(own.number),
        { "data-key": "its story" },
        `See story ${own.number} (${many(own.events.length, "event")})`,
      ),
  ]);
  return [
    html("p", { class: "muted" }, facts),
    html("h2", { dir: "auto", tabindex: -1, "data-key": "heading" }, highlighted(titleOf(event), clauses)),
    keywordChips(keywordsOf(event), event.rows, toEvent(event, story?.number)),
    event.entities && html("p", { class: "muted" }, "Names: ", wordList(entitiesOf(event))),
    linkLines(event, story?.number),
    event.size > event.rows.length &&
      html("p", { class: "note" }, `This page holds ${count(event.rows.length)} of its posts.`),
    event.isEdited &&
      html("p", { class: "note" }, "Edited here. Its keywords, onset and links follow when the edits are applied."),
    editButtons(event),
  ];
}

function threadList({ event, thread, clauses }) {
  const threads = threadsOf(event);
  const shown = shownCount("parts", FIRST_THREADS);
  if (threads.length < 2) return null;
  const [first, last] = mainPeriod(event.rows);
  const range = [first, last + 1];
  const item = ([number, rows]) =>
    html(
      "li",
      { "data-item": `thread ${number}` },
      viewLink(
        { thread: number === thread ? "" : number, zoom: "", posts: "" },
        { "aria-current": number === thread && "true", "data-key": `thread ${number}` },
        html("span", { dir: "auto" }, highlighted(shortened(textOf(typicalRow(rows)), LONGEST_THREAD_TITLE), clauses)),
        html("span", { class: "muted" }, many(rows.length, "post")),
        sparkline(rows, range),
      ),
    );
  return html(
    "section",
    { id: "threads" },
    html(
      "div",
      { class: "bar" },
      html("h3", {}, many(threads.length, "thread")),
      thread > 0 && viewLink({ thread: "", zoom: "" }, { "data-key": "all threads" }, "Show all threads"),
    ),
    html("ol", { class: "threads" }, threads.slice(0, shown).map(item)),
    moreButtons("parts", shown, threads.length, "threads"),
  );
}

export function eventContent(view) {
  return html(
    "div",
    { class: "columns" },
    view.event.size > 1 && html("aside", {}, beginning(view), spreading(view), likeness(view)),
    html("div", {}, threadList(view), postList(view)),
  );
}
