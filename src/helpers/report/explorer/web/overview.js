// The first screen: the leading events in order of onset, and the tabs for the other kinds, the stories and the posts.
import { go, state, toEvent, toStory, viewLink } from "./address.js";
import { pinLetter, spotlight } from "./chart.js";
import { chooser, count, html, joined, many, shortened, wordList } from "./dom.js";
import { highlighted, keywordChips, moreButtons, postFigure, sparkline } from "./parts.js";
import { postList } from "./posts.js";
import { eventNoun, isTrends, keywordsOf, result, rowsOfEvents } from "./result.js";
import { isoTime, momentParts } from "./times.js";
import { FIRST_ROWS, byOnset, ordered, shownCount } from "./view.js";

export const TAB_NAMES = {
  news: "Timeline",
  flagged: "Timeline",
  stories: "Stories",
  chatter: "Chatter",
  spam: "Spam",
  quiet: "Other windows",
  posts: "Posts",
};
const LIST_ORDERS = [
  ["", "leading, by onset"],
  ["rank", "best first"],
  ["size", "largest first"],
  ["latest", "latest first"],
];
const LIVE_ORDERS = [["", "rising first"], ["onset", "leading, by onset"], ...LIST_ORDERS.slice(2)];
const LONGEST_TITLE = 240;
const NEW_FOR = 5 * 60 * 1000; // milliseconds for which a live page marks an event that has arrived

export const titleOf = (group) =>
  shortened(group.title || keywordsOf(group).slice(0, 8).join(" ") || "No keywords", LONGEST_TITLE);
const onsetColumn = (group) =>
  html(
    "time",
    { datetime: isoTime(group.onset) },
    momentParts(group.onset).map((part) => html("span", {}, part, " ")),
  );

// The events that get a letter, each with the changes of address that open it.
export function pinsOf(view) {
  if (view.event) return [];
  const events = view.story ? view.events.slice(0, FIRST_ROWS) : ordered(view.events, FIRST_ROWS);
  return byOnset(events).map((event) => ({ event, changes: toEvent(event, view.story?.number) }));
}

export function eventRow(event, view, pins, ...extra) {
  const pin = pins.findIndex((each) => each.event === event);
  const hits = view.hits?.get(event);
  const changes = toEvent(event, view.story?.number);
  const light = () => spotlight(event);
  const dim = () => spotlight();
  const facts = joined([
    Date.now() - event.arrived < NEW_FOR && html("b", { class: "new" }, "new"),
    hits ? html("b", {}, `${count(hits.length)} of ${many(event.size, "post")}`) : many(event.size, "post"),
    !isTrends() && `event ${event.number}`,
    view.story && event.kind !== "news" && event.kind,
    !isTrends() && event.keywords && wordList(keywordsOf(event).slice(0, 6)),
  ]);
  const title = highlighted(titleOf(event), view.clauses);
  const key = `event ${event.number}`;
  return html(
    "li",
    {
      "data-item": key,
      "data-event": event.number,
      onpointerenter: light,
      onpointerleave: dim,
      onfocusin: light,
      onfocusout: dim,
    },
    onsetColumn(event),
    html("span", { class: pin < 0 ? "dot" : "dot letter", "aria-hidden": true }, pin >= 0 && pinLetter(pin)),
    html(
      "div",
      {},
      isTrends() && event.title && keywordChips(keywordsOf(event).slice(0, 8), event.rows, changes),
      viewLink(changes, { class: "title", dir: "auto", "data-key": key }, title),
      html("p", { class: "muted" }, facts),
      extra,
      hits && title.length === 1 && postFigure(hits[0], view.clauses, { brief: true }),
    ),
    !isTrends() && sparkline(event.rows),
  );
}

function storyRow(story, view) {
  const hits = view.hits && story.events.flatMap((event) => view.hits.get(event) ?? []).sort((a, b) => a - b);
  const facts = joined([
    many(story.events.length, "event"),
    hits ? html("b", {}, `${count(hits.length)} of ${many(story.size, "post")}`) : many(story.size, "post"),
    `story ${story.number}`,
    story.keywords && wordList(keywordsOf(story).slice(0, 8)),
  ]);
  const key = `story ${story.number}`;
  return html(
    "li",
    { "data-item": key },
    onsetColumn(story),
    html("span", { class: "dot" }),
    html(
      "div",
      {},
      viewLink(
        toStory(story.number),
        { class: "title", dir: "auto", "data-key": key },
        highlighted(titleOf(story), view.clauses),
      ),
      html("p", { class: "muted" }, facts),
    ),
    sparkline(hits ?? rowsOfEvents(story.events), view.range),
  );
}

export function overviewContent(view, pins) {
  const tab = (name) =>
    viewLink(
      { tab: name, shown: "", posts: "" },
      { "aria-current": name === view.tab && "page", "data-key": `tab ${name}` },
      TAB_NAMES[name],
      " ",
      html("span", { class: "number" }, count(view.lists.get(name).length)),
    );
  const tabs = html(
    "nav",
    { class: "tabs", "aria-label": "Lists" },
    Object.keys(TAB_NAMES)
      .filter((name) => view.lists.has(name))
      .map(tab),
  );
  if (view.tab === "posts") return [html("div", { class: "bar" }, tabs), postList(view)];

  const groups = view.isEventTab ? view.events : view.lists.get("stories");
  const shown = shownCount("shown", FIRST_ROWS);
  const noun = view.isEventTab ? `${eventNoun()}s` : "stories";
  const row = (group) => (view.isEventTab ? eventRow(group, view, pins) : storyRow(group, view));
  return [
    html(
      "div",
      { class: "bar" },
      tabs,
      chooser("Order", result.data.live ? LIVE_ORDERS : LIST_ORDERS, state.order ?? "", (order) => go({ order })),
    ),
    html("ol", { class: "chronicle", id: "list" }, ordered(groups, shown).map(row)),
    !groups.length && html("p", { class: "muted more" }, `No ${noun} here.`),
    moreButtons("shown", shown, groups.length, noun),
  ];
}
