// What the address selects: an event, a story or everything, narrowed by the search, the filters and the zoom.
import { FILTER, state } from "./address.js";
import { within } from "./lists.js";
import { eventOf, facetValue, foldedTextOf, idOf, isTrends, result, rowsOfEvents, threadOf, timeOf } from "./result.js";
import { parseQuery, satisfies } from "./search.js";

export const FIRST_ROWS = 12;
export const BLANK = "(none)"; // stands for an empty value in a filter
const VARIED_AMONG = 200;
const OUTER_SHARE = 0.02;
// By how much a listed event multiplies another's rank. `close` is a share of the time in view.
const SAME_STORY = { close: 1 / 25, closeFactor: 4, farFactor: 1.5 };
const OTHER_STORY = { close: 1 / 400, closeFactor: 4, farFactor: 1 };
const SHORTEST_ID = 8; // a shorter query is more likely a number in a text
const lastSearch = { key: null, data: null, matches: null };

export const activeFilters = () =>
  result.data.facets.filter((facet) => state[FILTER + facet.name]).map((facet) => [facet, state[FILTER + facet.name]]);

// For each post whether it passes the search and the filters, or null if there are none.
function matchingPosts(clauses) {
  const filters = activeFilters();
  const key = JSON.stringify([clauses, filters.map(([facet, value]) => [facet.name, value])]);
  if (!clauses.length && !filters.length) return null;
  if (key !== lastSearch.key || result.data !== lastSearch.data) {
    const id = state.q?.trim().length >= SHORTEST_ID && state.q.trim();
    const passes = (row) =>
      filters.every(([facet, value]) => (facetValue(facet, row) || BLANK) === value) &&
      (satisfies(foldedTextOf(row), clauses) || idOf(row) === id);
    Object.assign(lastSearch, { key, data: result.data, matches: result.rows.map(passes) });
  }
  return lastSearch.matches;
}

function padded([first, last]) {
  const margin = Math.max((last - first) / 60, first === last ? 30 : 0, result.data.grain);
  return [first - margin, last + margin];
}

function parsedRange(text = "", limits) {
  const [first, last] = text.split("~").map((time) => within(Date.parse(time) / 1000, ...limits));
  return first < last ? [first, last] : null;
}

// Best first, but an event counts for less once its story or its moment is listed: else one burst would fill the list.
function varied(events, span) {
  const left = events.slice(0, VARIED_AMONG).map((event, place) => ({ event, place: place + 1, cost: place + 1 }));
  const chosen = new Set();
  while (left.length && chosen.size < FIRST_ROWS) {
    const { event } = left.sort((a, b) => a.cost - b.cost).shift();
    chosen.add(event);
    for (const other of left) {
      const apart = Math.abs(other.event.onset - event.onset) / span;
      const sameStory = other.event.story === event.story;
      const { close, closeFactor, farFactor } = sameStory ? SAME_STORY : OTHER_STORY;
      other.cost = Math.max(other.cost, other.place * (apart < close ? closeFactor : farFactor));
    }
  }
  return [...chosen, ...events.filter((event) => !chosen.has(event))];
}

// The events with a post in `rows`, best first or most matches first, and each one's posts among them.
function eventsIn(rows, { matches, zoomed, range }) {
  if (!matches) {
    const inRange = (time) => !zoomed || (time >= range[0] && time <= range[1]);
    return { events: result.events.filter((event) => inRange(event.onset) || inRange(event.peak)), hits: null };
  }
  const hits = new Map();
  for (const row of rows) if (!hits.get(eventOf(row))?.push(row)) hits.set(eventOf(row), [row]);
  const events = result.events.filter((event) => hits.has(event));
  return { events: events.sort((a, b) => hits.get(b).length - hits.get(a).length), hits };
}

// Without a zoom the chart shows `period`. It can be widened to `extent`.
function narrowed(all, matches, rangeKey, period, extent) {
  const home = padded(period);
  const limits = padded(extent);
  const chosen = parsedRange(state[rangeKey], limits);
  const range = chosen ?? home;
  const matched = matches ? all.filter((row) => matches[row]) : all;
  const rows = chosen ? matched.filter((row) => timeOf(row) >= range[0] && timeOf(row) <= range[1]) : matched;
  return { all, matches, matched, rows, range, rangeKey, period, home, limits, zoomed: Boolean(chosen) };
}

// The first `shown` of a ranked list, in the order that the reader chose.
export function ordered(groups, shown) {
  if (state.order === "size") return groups.toSorted((a, b) => b.size - a.size).slice(0, shown);
  if (state.order === "latest") return groups.toSorted((a, b) => b.onset - a.onset).slice(0, shown);
  const isRanked = state.order === "rank" || (result.data.live && !state.order); // live: rising events rank first
  return isRanked ? groups.slice(0, shown) : byOnset(groups.slice(0, shown));
}
export const byOnset = (groups) => groups.toSorted((a, b) => a.onset - b.onset);
export const shownCount = (key, first) => (Number(state[key]) > 0 ? Number(state[key]) : first);

function overview(matches) {
  const { period, extent } = result.data;
  const view = narrowed(result.rows, matches, "range", period, extent);
  const { events, hits } = eventsIn(view.rows, view);
  const lists = new Map();
  for (const kind of isTrends() ? ["flagged", "quiet"] : ["news", "chatter", "spam"]) {
    lists.set(
      kind,
      events.filter((event) => event.kind === kind),
    );
  }
  const firstKind = [...lists.keys()].find((kind) => lists.get(kind).length) ?? [...lists.keys()][0];
  if (!isTrends()) {
    const reached = new Set(events.map((event) => event.story));
    const stories = hits ? [...reached].map((number) => result.storiesByNumber.get(number)) : result.stories;
    lists.set(
      "stories",
      stories.filter((story) => reached.has(story?.number)),
    );
  }
  lists.set("posts", view.rows);
  const tab = lists.has(state.tab) ? state.tab : firstKind;
  const isEventTab = tab !== "stories" && tab !== "posts";
  const leaders = lists.get(isEventTab ? tab : firstKind);
  const span = view.range[1] - view.range[0];
  const ranked = hits || isTrends() || result.data.live || state.order ? leaders : varied(leaders, span);
  return { ...view, hits, lists, tab, events: ranked, isEventTab };
}

// The first and last time, without the few posts that lie so far out that they would squeeze the rest into a corner.
export function mainPeriod(all) {
  const [first, last] = [timeOf(all[0]), timeOf(all.at(-1))];
  const outer = Math.floor(all.length * OUTER_SHARE);
  const [low, high] = [timeOf(all[outer]), timeOf(all.at(-1 - outer))];
  return [low - first > high - low ? low : first, last - high > high - low ? high : last];
}

const detailOf = (all, matches) =>
  narrowed(all, matches, "zoom", mainPeriod(all), [timeOf(all[0]), timeOf(all.at(-1))]);

// `all` are the posts of what is open, `matched` those that pass the search and filters, `rows` those in the zoom too.
// `outer` is the overview, which gives an open event or story its neighbours.
export function currentView() {
  const clauses = parseQuery(state.q ?? "");
  const matches = matchingPosts(clauses);
  const outer = overview(matches);
  const event = result.eventsByNumber.get(Number(state.event));
  const story = result.storiesByNumber.get(Number(state.story));
  if (event) {
    const inThread = event.rows.filter((row) => threadOf(row) === Number(state.thread));
    const view = detailOf(inThread.length ? inThread : event.rows, matches);
    return { ...view, clauses, outer, event, story, thread: inThread.length ? Number(state.thread) : 0 };
  }
  if (!story) return { ...outer, clauses, outer, missing: state.event ?? state.story };
  const view = detailOf(rowsOfEvents(story.events), matches);
  const { events, hits } = eventsIn(view.rows, view);
  return { ...view, clauses, outer, story, hits, events: events.filter((each) => each.story === story.number) };
}
