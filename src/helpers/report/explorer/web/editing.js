// The buttons and dialogs that make corrections.
import { NO_DETAIL, go } from "./address.js";
import { button, html, joined, many, refill, shortened } from "./dom.js";
import { canEdit, canEditEvent, makeEdit, ownEdits, saveEdits, undoEdit } from "./edits.js";
import { widget } from "./host.js";
import { titleOf } from "./overview.js";
import { ticked } from "./posts.js";
import { eventOf, keywordsOf, result, textOf, threadsOf, timeOf, typicalRow } from "./result.js";
import { fold, parseQuery, satisfies } from "./search.js";
import { moment } from "./times.js";

const MOST_OFFERED = 30;
const NEARNESS = 20; // an event that lies the whole period away counts this many times less

// `build` is given a function that closes the dialog and makes an edit.
function editDialog(heading, build) {
  const dialog = html("dialog", { "aria-label": heading, onclose: () => dialog.remove() });
  const finish = (edit) => {
    dialog.close();
    ticked.clear();
    makeEdit(edit);
  };
  refill(
    dialog,
    html(
      "div",
      { class: "bar" },
      html("h3", {}, heading),
      button("Cancel", () => dialog.close()),
    ),
    build(finish),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input, li button")?.focus();
}

const offer = (title, facts, onclick) =>
  html(
    "li",
    {},
    html(
      "button",
      { type: "button", onclick },
      html("span", { dir: "auto" }, title),
      html("span", { class: "muted" }, facts),
    ),
  );

// The events to choose from, found by number or words. Large ones that are near in time and words come first.
function eventPicker(near, excluded, choose, first) {
  const span = result.data.period[1] - result.data.period[0] + 1;
  const list = html("ol", {});
  const words = new Set(keywordsOf(near));
  const merit = (event) => {
    const shared = keywordsOf(event).filter((word) => words.has(word)).length + Number(event.story === near.story);
    return (
      ((0.1 + shared) ** 2 * Math.log1p(event.size)) / (1 + (NEARNESS * Math.abs(event.onset - near.onset)) / span)
    );
  };
  const merits = result.events
    .filter((event) => event !== excluded && canEditEvent(event))
    .map((event) => [event, merit(event)]);
  const events = merits.sort((a, b) => b[1] - a[1]).map(([event]) => event);
  const show = (query) => {
    const clauses = parseQuery(query.trim() && `${query.trim()}*`);
    const numbered = events.filter((event) => `${event.number}` === query.trim());
    const worded = events.filter((event) => !query || satisfies(fold(`${event.title} ${event.keywords}`), clauses));
    refill(
      list,
      first,
      [...new Set([...numbered, ...worded])]
        .slice(0, MOST_OFFERED)
        .map((event) =>
          offer(titleOf(event), joined([`Event ${event.number}`, moment(event.onset), many(event.size, "post")]), () =>
            choose(event),
          ),
        ),
    );
  };
  show("");
  const label = "Find an event by its number or words";
  return [
    html("input", {
      dir: "auto",
      placeholder: label,
      "aria-label": label,
      oninput: ({ target }) => show(target.value),
    }),
    list,
  ];
}

function askTitle(event) {
  editDialog(`Rename event ${event.number}`, (finish) => {
    const rename = () =>
      box.value.trim() && finish({ action: "rename", events: [event.number], title: box.value.trim() });
    const onkeydown = (press) => press.key === "Enter" && !press.isComposing && (press.preventDefault(), rename());
    const box = html("input", {
      dir: "auto",
      "aria-label": "Title",
      value: event.title,
      onkeydown,
      onfocus: () => box.select(),
    });
    return [box, button("Rename", rename)];
  });
}

function askMerge(event) {
  editDialog(`Merge into event ${event.number}`, (finish) =>
    eventPicker(event, event, (other) => finish({ action: "merge", events: [event.number, other.number] })),
  );
}

function askSplit(event) {
  editDialog(`Split off a part of event ${event.number}`, (finish) => {
    const split = (threads) => () => finish({ action: "split", events: [event.number], threads });
    const threads = threadsOf(event);
    return [
      html(
        "ol",
        {},
        widget.isPresent && offer("Split it in two by its words", "The smaller part becomes a new event", split()),
        threads.length > 1 &&
          threads
            .slice(0, MOST_OFFERED)
            .map(([number, rows]) =>
              offer(
                shortened(textOf(typicalRow(rows)), 200),
                `Thread ${number} · ${many(rows.length, "post")}`,
                split([number]),
              ),
            ),
      ),
      html("p", { class: "muted" }, "To split off other posts, tick them in the list and move them to a new event."),
    ];
  });
}

function askMove(rows, from) {
  editDialog(`Move ${many(rows.length, "post")}`, (finish) => {
    const move = (event) =>
      finish({
        action: "move",
        events: event ? [event.number] : [],
        rows: rows.filter((row) => !event || eventOf(row) !== event),
      });
    const own = rows.every((row) => eventOf(row) === eventOf(rows[0])) ? eventOf(rows[0]) : null;
    return eventPicker(
      from ?? eventOf(rows[0]) ?? { onset: timeOf(rows[0]) },
      own,
      move,
      offer("A new event", "", () => move()),
    );
  });
}

export function editButtons(event) {
  const drop = () => {
    go(NO_DETAIL);
    makeEdit({ action: "drop", events: [event.number] });
  };
  const attributes = { disabled: widget.isBusy && "" };
  return (
    canEditEvent(event) &&
    html(
      "div",
      { class: "actions", role: "group", "aria-label": "Correct this event" },
      button("Rename", () => askTitle(event), attributes),
      result.events.length > 1 && button("Merge", () => askMerge(event), attributes),
      event.size > 1 && button("Split", () => askSplit(event), attributes),
      button("Drop", drop, attributes),
    )
  );
}

export function editBar(view) {
  const made = widget.isPresent ? widget.undoable : ownEdits.made.length;
  const rows = [...ticked].sort((a, b) => a - b);
  if (widget.isBusy) return "Applying the edit…";
  const untick = () => {
    ticked.clear();
    dispatchEvent(new Event("edited"));
  };
  return [
    widget.error && html("b", { class: "new" }, widget.error),
    rows.length > 0 && [
      html("b", {}, `${many(rows.length, "post")} ticked`),
      canEdit() && button("Move", () => askMove(rows, view.event)),
      button("Untick", untick),
    ],
    made > 0 && [html("b", {}, many(made, "edit")), button("Undo", undoEdit)],
    made > 0 &&
      !widget.isPresent && [
        button("Save edits", saveEdits),
        html(
          "span",
          { class: "muted" },
          ownEdits.isSaved ? "Saved. " : "Not saved yet. ",
          "Apply them with ",
          html("code", {}, "eventbook detect --edits edits.json"),
          ".",
        ),
      ],
  ];
}
