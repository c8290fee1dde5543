// A story as it developed: its events in order of onset, each joined to the earlier ones that it follows.
import { toEvent, toStory, viewLink } from "./address.js";
import { $, html, joined, many, refill, svg, wordList } from "./dom.js";
import { grouped } from "./lists.js";
import { eventRow, titleOf } from "./overview.js";
import { keywordChips, moreButtons } from "./parts.js";
import { postList } from "./posts.js";
import { keywordsOf, result } from "./result.js";
import { FIRST_ROWS, byOnset, shownCount } from "./view.js";

const LINK_VERBS = { follows: "follows", splits: "splits from", merges: "merges from" };
const LANES = 5;
const LANE_WIDTH = 6;
const FIRST_LANE = 17;
const BEND = 22; // all but the first in pixels

export function storyHeading({ story, all }) {
  return [
    html(
      "p",
      { class: "muted" },
      joined([html("b", {}, `Story ${story.number}`), many(story.events.length, "event"), many(story.size, "post")]),
    ),
    html("h2", { dir: "auto", tabindex: -1, "data-key": "heading" }, titleOf(story)),
    keywordChips(keywordsOf(story), all, toStory(story.number)),
  ];
}

export function linkLines(event, story) {
  return event.links
    .filter((link) => result.eventsByNumber.has(link.source))
    .map((link) =>
      html(
        "p",
        { class: "muted" },
        html("b", { class: link.kind }, LINK_VERBS[link.kind]),
        " ",
        viewLink(toEvent(result.eventsByNumber.get(link.source), story), {}, `event ${link.source}`),
        link.shared && [", sharing ", wordList(link.shared.split(" "))],
      ),
    );
}

export function storyContent(view, pins) {
  const shown = shownCount("parts", FIRST_ROWS);
  const events = byOnset(view.events.slice(0, shown));
  return [
    html("div", { class: "bar" }, html("h3", {}, "How it developed")),
    html(
      "div",
      { class: "graph" },
      svg("svg", { id: "links", "aria-hidden": true }),
      html(
        "ol",
        { class: "chronicle", id: "list" },
        events.map((event) => eventRow(event, view, pins, linkLines(event, view.story.number))),
      ),
    ),
    moreButtons("parts", shown, view.events.length, "events"),
    postList(view),
  ];
}

// An event's links, each followed back to the nearest event that is listed.
function listedLinks(number, listed) {
  return result.eventsByNumber.get(number).links.flatMap((link) => {
    const passed = new Set();
    let { source } = link;
    while (source !== undefined && !listed.has(source) && !passed.has(source)) {
      passed.add(source);
      source = result.eventsByNumber.get(source)?.links[0]?.source;
    }
    return listed.has(source) ? [{ source, target: number, style: passed.size ? "follows indirect" : link.kind }] : [];
  });
}

// Joins the rows once they are laid out. The links from one event share a lane, and short lanes lie innermost.
export function drawLinks() {
  if (!$("#links")) return;
  const origin = $("#links").getBoundingClientRect();
  const dots = new Map();
  const taken = [];
  [...$("#list").children].forEach((item, row) => {
    const { left, top, width, height } = item.querySelector(".dot").getBoundingClientRect();
    dots.set(Number(item.dataset.event), { row, x: left + width / 2 - origin.left, y: top + height / 2 - origin.top });
  });
  const trunks = grouped(
    [...dots.keys()].flatMap((number) => listedLinks(number, dots)),
    (link) => link.source,
  ).map(([source, links]) => {
    const rows = [source, ...links.map((link) => link.target)].map((number) => dots.get(number).row);
    return { links, from: dots.get(source), first: Math.min(...rows), last: Math.max(...rows) };
  });
  const paths = trunks
    .sort((a, b) => a.last - a.first - (b.last - b.first))
    .flatMap(({ links, from, first, last }) => {
      let lane = 0;
      while (taken[lane]?.some((other) => other.first < last && first < other.last)) lane++;
      if (last > first + 1) (taken[lane] ??= []).push({ first, last });
      return links.map(({ target, style }) => {
        const { row, x, y } = dots.get(target);
        const side = x - FIRST_LANE - (lane % LANES) * LANE_WIDTH;
        const bend = Math.sign(y - from.y) * BEND;
        const detour = `Q${side} ${from.y} ${side} ${from.y + bend}V${y - bend}Q${side} ${y} ${x} ${y}`;
        return svg("path", { class: style, d: `M${x} ${from.y}${row === from.row + 1 ? `V${y}` : detour}` });
      });
    });
  refill($("#links"), paths);
}
