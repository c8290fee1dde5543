// The result that the page shows: posts as columns that are read by row, and events and stories as objects.
import { evenSample, grouped } from "./lists.js";
import { fold } from "./search.js";

const FOLDED_AT_ONCE = 4000;
const TYPICAL_AMONG = 200;
export const result = {
  data: null,
  rows: [],
  events: [],
  eventsByNumber: new Map(),
  stories: [],
  storiesByNumber: new Map(),
};

const valueAt = (column, row) => column.values[column.codes[row]];
const splitWords = (text, separator) => (text ? text.split(separator) : []);
export const timeOf = (row) => result.data.posts.time[row];
export const idOf = (row) => result.data.posts.id[row];
export const textOf = (row) => result.data.strings[result.data.posts.text[row]];
export const threadOf = (row) => result.threads?.[row] ?? 1;
export const eventOf = (row) => result.owners[row];
export const firstCopyOf = (row) => row - result.data.posts.since_first_copy[row];
export const facetValue = valueAt;
export const authorOf = (row) => (result.authors ? valueAt(result.authors, row) : "");
export const keywordsOf = (group) => splitWords(group.keywords, " ");
export const entitiesOf = (event) => splitWords(event.entities, "; ");
export const isTrends = () => result.data.subject === "trends";
export const eventNoun = () => (isTrends() ? "window" : "event");

export function foldedTextOf(row) {
  const place = result.data.posts.text[row];
  return (result.folded[place] ??= fold(result.data.strings[place]));
}

// Folds the texts while the reader looks at the first screen, so that the first search is as quick as the others.
function foldAhead(data, first) {
  if (data !== result.data || first >= result.rows.length) return;
  result.rows.slice(first, first + FOLDED_AT_ONCE).forEach(foldedTextOf);
  setTimeout(foldAhead, 0, data, first + FOLDED_AT_ONCE);
}

export function loadResult(data) {
  const known = result.data && result.eventsByNumber;
  Object.assign(result, {
    data,
    rows: Array.from(data.posts.time.keys()),
    folded: Array.from(data.strings, () => null),
    authors: data.facets.find((facet) => facet.name === "user"),
  });
  resetGroups();
  if (data.live && known) {
    for (const event of result.events)
      event.arrived = known.has(event.number) ? known.get(event.number).arrived : Date.now();
  }
  setTimeout(foldAhead, 0, data, 0);
}

// The events and stories as the data has them, before any edit in the page.
export function resetGroups() {
  const { events, stories, links, posts, strings } = result.data;
  result.threads = posts.thread?.slice();
  result.highestEvent = result.data.edits?.highest_event;
  result.events = Array.from(events.event, (number, place) => ({
    number,
    story: events.story?.[place],
    kind: valueAt(events.kind, place),
    onset: events.onset[place],
    peak: events.peak[place],
    size: events.posts[place],
    title: strings[events.title[place]],
    keywords: strings[events.keywords[place]],
    entities: strings[events.entities?.[place]],
    source: events.source[place],
    stability: events.stability?.[place] ?? -1,
    rows: [],
    links: [],
  }));
  posts.event.forEach((place, row) => result.events[place]?.rows.push(row));
  result.stories = Array.from(stories.story, (number, place) => ({
    number,
    title: strings[stories.title[place]],
    keywords: strings[stories.keywords[place]],
  }));
  indexGroups();
  links.target.forEach((target, place) => {
    const link = {
      source: links.source[place],
      kind: valueAt(links.kind, place),
      shared: strings[links.shared[place]],
    };
    result.eventsByNumber.get(target).links.push(link);
  });
}

// Brings all that follows from the events' rows up to date.
export function indexGroups() {
  result.events = result.events.filter((event) => event.rows.length);
  result.eventsByNumber = new Map(result.events.map((event) => [event.number, event]));
  result.storiesByNumber = new Map(result.stories.map((story) => [story.number, story]));
  result.owners = Array.from(result.rows, () => null);
  for (const story of result.stories) Object.assign(story, { events: [], size: 0, onset: Infinity });
  for (const event of result.events) {
    for (const row of event.rows) result.owners[row] = event;
    const story = result.storiesByNumber.get(event.story);
    if (!story) continue;
    story.events.push(event);
    story.size += event.size;
    story.onset = Math.min(story.onset, event.onset);
  }
  result.stories = result.stories.filter((story) => story.events.length);
  for (const [number, story] of result.storiesByNumber) if (!story.events.length) result.storiesByNumber.delete(number);
}

export const rowsOfEvents = (events) => Array.from(Int32Array.from(events.flatMap((event) => event.rows)).sort());
export const threadsOf = (event) => grouped(event.rows, threadOf).sort((a, b) => a[0] - b[0]);

// The post whose words are commonest among these posts, for a group that has no title of its own.
export function typicalRow(rows) {
  const wordsOf = (row) => new Set(foldedTextOf(row).match(/\p{sc=Han}|[\p{L}\p{M}\p{N}]{3,}/gu));
  const sample = evenSample(rows, TYPICAL_AMONG).map((row) => [row, [...wordsOf(row)]]);
  const uses = new Map();
  for (const [, words] of sample) for (const word of words) uses.set(word, (uses.get(word) ?? -1) + 1);
  const merit = ([, words]) => words.reduce((sum, word) => sum + uses.get(word), 0) / Math.sqrt(words.length + 1);
  return sample.reduce((best, other) => (merit(other) > merit(best) ? other : best))[0];
}
