// The controls around the chart: search, filters, colours, the time zone and saving.
import { FILTER, go, state, viewLink } from "./address.js";
import { $, button, chooser, count, html, isolated, many, shortened } from "./dom.js";
import { grouped } from "./lists.js";
import { eventNoun, facetValue, result } from "./result.js";
import { saveChart, saveGroups, savePosts } from "./saving.js";
import { BLANK, activeFilters } from "./view.js";
import { rangeText } from "./zoom.js";

const MOST_CHOICES = 200;
const TYPING_PAUSE = 50; // milliseconds
const SEARCH_HELP = 'Whole words. Also: "a phrase", this OR that, -without, start*';
const FRESH_LISTS = { shown: "", posts: "", parts: "" };
let areOptionsOpen = false;

export function searchBox() {
  let timer;
  // One search is one step in the history, however many keys it took.
  let isTyping = false;
  const search = () => {
    clearTimeout(timer);
    if (box.value === (state.q ?? "")) return;
    go({ ...FRESH_LISTS, q: box.value }, { replace: isTyping });
    isTyping = true;
  };
  const box = html("input", {
    type: "search",
    id: "search",
    dir: "auto",
    placeholder: "Search every post",
    "aria-label": "Search",
    title: SEARCH_HELP,
    oninput: () => (clearTimeout(timer), (timer = setTimeout(search, TYPING_PAUSE))),
    onchange: () => (search(), (isTyping = false)),
  });
  addEventListener("popstate", () => (isTyping = false));
  return box;
}

// A list of a column's values, or a box with suggestions where there are too many.
function filterControl(facet) {
  const label = facet.name === "user" ? "author" : facet.name;
  const chosen = state[FILTER + facet.name] ?? "";
  const choose = (value) => go({ ...FRESH_LISTS, [FILTER + facet.name]: value });
  facet.commonest ??= grouped(result.rows, (row) => facetValue(facet, row) || BLANK)
    .slice(0, MOST_CHOICES)
    .map(([value, rows]) => [value, `${shortened(value, 40)} (${count(rows.length)})`]);
  if (facet.values.length <= MOST_CHOICES) return chooser(label, [["", "any"], ...facet.commonest], chosen, choose);
  const list = `values-${result.data.facets.indexOf(facet)}`;
  const onchange = ({ target }) => {
    const typed = target.value.trim();
    const plain = (value) => value.toLowerCase().replace(/^@/, "");
    choose(
      facet.values.includes(typed) ? typed : (facet.values.find((value) => plain(value) === plain(typed)) ?? typed),
    );
  };
  return html(
    "label",
    {},
    label,
    " ",
    html("input", {
      list,
      value: chosen,
      placeholder: "any",
      dir: "auto",
      "aria-label": label,
      "data-key": label,
      onchange,
    }),
    html(
      "datalist",
      { id: list },
      facet.commonest.map(([value, text]) => html("option", { value }, text)),
    ),
  );
}

export function optionsButton(redraw) {
  const toggle = ({ target }) => {
    areOptionsOpen = !areOptionsOpen;
    target.setAttribute("aria-expanded", areOptionsOpen);
    redraw();
  };
  return button("Filter, colour, save", toggle, { "aria-expanded": "false", "aria-controls": "options" });
}

export function optionControls(view, pins, selection) {
  if (!areOptionsOpen) return null;
  const facets = result.data.facets.filter((facet) => facet.values.length > 1);
  const zone = $("#zone").textContent;
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([zone, result.data.zone, "UTC", own, ...Intl.supportedValuesOf("timeZone")])];
  const colours = [["", "nothing"], ...facets.map(({ name }) => [name, name === "user" ? "author" : name])];
  const isStories = view.tab === "stories";
  const groups = isStories ? view.lists.get("stories") : view.tab !== "posts" && view.events;
  const [noun, plural] = isStories ? ["story", "stories"] : [eventNoun(), `${eventNoun()}s`];
  return [
    facets.length > 0 &&
      html(
        "div",
        {},
        facets.map(filterControl),
        chooser("Colour by", colours, state.colour ?? "", (colour) => go({ colour })),
      ),
    html(
      "div",
      {},
      chooser(
        "Time zone",
        zones.map((name) => [name, name]),
        zone,
        (name) => go({ zone: name }),
      ),
      button(`Save ${many(selection.length, "post")} as CSV`, () => savePosts(selection), { "data-key": "save posts" }),
      groups?.length > 0 &&
        button(`Save ${many(groups.length, noun, plural)} as CSV`, () => saveGroups(groups, noun, plural)),
      button("Save chart as SVG", () => saveChart(pins)),
      button("Print", () => print()),
    ),
    html("p", { class: "muted" }, `Search: ${SEARCH_HELP}. Keys: / search, n next, p previous, Esc back.`),
  ];
}

// What the search and the filters found, and what the zoom or an open event hides of it.
export function statusLine(view) {
  const { matches, matched, rows, all, outer } = view;
  const hidden = matched.length - rows.length;
  const action = (changes, label) => [" ", viewLink(changes, { "data-key": label }, label), "."];
  const filters = activeFilters();
  const cleared = Object.fromEntries(filters.map(([facet]) => [FILTER + facet.name, ""]));
  const what = [
    state.q && [" ", html("b", {}, isolated(shortened(state.q, 80)))],
    filters.map(([facet, value]) => [
      " · ",
      isolated(facet.name === "user" ? "author" : facet.name),
      " ",
      html("b", {}, isolated(value)),
    ]),
  ];
  const { time } = result.data.posts;
  const [first, last] = view.home;
  const strays = view.zoomed ? 0 : matched.filter((row) => time[row] < first || time[row] > last).length;
  const elsewhere = outer.matched.length - matched.length;
  const everywhere = { event: "", story: "", thread: "", zoom: "", range: "", tab: "posts", ...FRESH_LISTS };
  return [
    view.missing &&
      html(
        "p",
        { class: "note" },
        `This page has no event or story ${view.missing}. It may have been merged or left out.`,
      ),
    matches &&
      html(
        "p",
        { class: "note", id: "found" },
        html(
          "span",
          { id: "matched" },
          `${count(rows.length)} of ${many(all.length, "post")} ${rows.length === 1 ? "matches" : "match"}`,
          what,
        ),
        ".",
        hidden > 0 && [` The zoom hides ${count(hidden)} more.`, action({ [view.rangeKey]: "" }, "Show all dates")],
        elsewhere > 0 && action(everywhere, `${count(elsewhere)} more elsewhere`),
        action({ ...cleared, ...FRESH_LISTS, q: "" }, "Clear"),
      ),
    strays > 0 &&
      html(
        "p",
        { class: "note" },
        `${many(strays, "post lies", "posts lie")} far outside the chart.`,
        action({ [view.rangeKey]: rangeText(view.limits) }, "Show every date"),
      ),
  ];
}
