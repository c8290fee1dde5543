// Corrections. In a widget Python makes them. Elsewhere the page shows their effect, and saves them for `--edits`.
import { download } from "./dom.js";
import { tellWidget, widget } from "./host.js";
import { largest } from "./lists.js";
import { eventOf, idOf, indexGroups, resetGroups, result, textOf, threadOf, timeOf, typicalRow } from "./result.js";

// An edit is {action, events}, with `rows` for a move, `threads` for a split and `title` for a rename.
// Each one made here is kept with its record for the edits file.
export const ownEdits = { made: [], isSaved: true };

export const canEdit = () => Boolean(result.data.edits);
// The file anchors an edit on all of an event's posts, so the page must hold them.
export const canEditEvent = (event) => canEdit() && (widget.isPresent || event.rows.length === event.size);

function takeOut(rows) {
  const leaving = new Set(rows);
  for (const event of new Set(rows.map(eventOf).filter(Boolean))) {
    const staying = event.rows.filter((row) => !leaving.has(row));
    Object.assign(event, { size: event.size - event.rows.length + staying.length, rows: staying, isEdited: true });
  }
}

// The posts keep to threads of their own in the event that they join.
function moveRows(rows, target) {
  const lastThread = largest(target.rows.map(threadOf));
  const numbers = new Map();
  for (const row of rows) {
    const thread = `${eventOf(row)?.number} ${threadOf(row)}`;
    if (!numbers.has(thread)) numbers.set(thread, lastThread + numbers.size + 1);
    result.threads[row] = numbers.get(thread);
  }
  takeOut(rows);
  Object.assign(target, {
    rows: [...target.rows, ...rows].sort((a, b) => a - b),
    size: target.size + rows.length,
    isEdited: true,
  });
}

function newEvent(rows) {
  const origin = eventOf(rows[0]);
  const typical = typicalRow(rows);
  const time = timeOf(typical);
  const event = {
    number: ++result.highestEvent,
    story: origin?.story,
    kind: origin?.kind ?? "news",
    onset: time,
    peak: time,
    title: textOf(typical),
    keywords: "",
    source: -1,
    size: 0,
    rows: [],
    links: [],
  };
  result.events.splice(result.events.indexOf(origin) + 1, 0, event);
  return event;
}

// Applies an edit, and gives the groups of rows that anchor it.
function applyEdit({ action, events, rows, threads, title }) {
  const [event, other] = events.map((number) => result.eventsByNumber.get(number));
  let groups = [event?.rows];
  if (action === "rename") event.title = title;
  else if (action === "drop") takeOut(event.rows);
  else if (action === "merge") {
    groups = [event.rows, other.rows];
    event.onset = Math.min(event.onset, other.onset);
    moveRows(other.rows, event);
  } else if (action === "split") {
    groups = [false, true].map((leaves) => event.rows.filter((row) => threads.includes(threadOf(row)) === leaves));
    moveRows(groups[1], newEvent(groups[1]));
  } else {
    groups = event ? [rows, event.rows] : [rows];
    moveRows(rows, event ?? newEvent(rows));
  }
  indexGroups();
  return groups;
}

function editsChanged() {
  ownEdits.isSaved = false;
  dispatchEvent(new Event("edited"));
}

export function makeEdit(edit) {
  if (widget.isPresent) {
    const { rows, ...rest } = edit;
    widget.isBusy = true;
    tellWidget({ eventbook: "edit", ...rest, ids: rows?.map(idOf) });
  } else {
    const groups = applyEdit(edit).map((rows) => rows.map(idOf));
    const { action, events, title } = edit;
    ownEdits.made.push({ edit, record: { action, events, groups, title, until: result.data.edits.until } });
  }
  editsChanged();
}

export function undoEdit() {
  if (widget.isPresent) {
    widget.isBusy = true;
    tellWidget({ eventbook: "undo" });
  } else {
    ownEdits.made.pop();
    resetGroups();
    for (const { edit } of ownEdits.made) applyEdit(edit);
  }
  editsChanged();
}

// The file holds the edits that the result already had, and then the new ones.
export function saveEdits() {
  const earlier = JSON.parse(result.data.edits.file);
  const edits = [...earlier.edits, ...ownEdits.made.map(({ record }) => record)];
  download("edits.json", "application/json", [JSON.stringify({ ...earlier, edits })]);
  ownEdits.isSaved = true;
  dispatchEvent(new Event("edited"));
}

addEventListener("beforeunload", (leaving) => ownEdits.made.length && !ownEdits.isSaved && leaving.preventDefault());
