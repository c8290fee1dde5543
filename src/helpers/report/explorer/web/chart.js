// The chart of posts over time, with a lettered pin for each leading event and, for trends, the heartbeat.
import { FILTER, go, state, viewLink } from "./address.js";
import { $, count, html, isolated, refill, shortened, svg } from "./dom.js";
import { grouped, histogram, largest, within } from "./lists.js";
import { eventNoun, facetValue, result, rowsOfEvents, timeOf } from "./result.js";
import { moment, timeBins, timeTicks } from "./times.js";
import { BLANK } from "./view.js";

const PIN_GAP = 25;
const PIN_ROOM = 44;
const AXIS_ROOM = 24;
const HEARTBEAT_ROOM = 76;
const LEAST_BAR = 3;
const COLOURS = 6;
export const pinLetter = (place) => String.fromCharCode(65 + place);

// Sorted places moved as little as keeps them apart: neighbours that touch are centred as one run.
function spreadPins(places, width) {
  const runs = [];
  const gap = Math.min(PIN_GAP, width / places.length);
  const start = ({ sum, size }) => within(sum / size - ((size - 1) * gap) / 2, gap / 2, width - (size - 0.5) * gap);
  for (const place of places) {
    const run = { sum: place, size: 1 };
    while (runs.length && start(runs.at(-1)) + runs.at(-1).size * gap > start(run)) {
      const last = runs.pop();
      run.sum += last.sum;
      run.size += last.size;
    }
    runs.push(run);
  }
  return runs.flatMap((run) => Array.from({ length: run.size }, (_, place) => start(run) + place * gap));
}

// What is drawn in colour, stacked: a column's commonest values, else the matches, else the pinned events.
function colouredSeries(view, pins) {
  const facet = result.data.facets.find((each) => each.name === state.colour);
  if (facet) {
    const groups = grouped(view.rows, (row) => facetValue(facet, row) || BLANK);
    const series = groups.slice(0, COLOURS).map(([value, rows], place) => {
      const label = [isolated(shortened(value, 40)), ` ${count(rows.length)}`];
      return { rows, style: `colour-${place}`, label: viewLink({ [FILTER + facet.name]: value }, {}, label) };
    });
    const rest = groups
      .slice(COLOURS)
      .flatMap(([, rows]) => rows)
      .sort((a, b) => a - b);
    return rest.length
      ? [...series, { rows: rest, style: "colour-rest", label: `others ${count(rest.length)}` }]
      : series;
  }
  if (view.matches) return [{ rows: view.matched, style: "lit", label: "matches" }];
  if (view.event) return [{ rows: view.all, style: "lit", label: view.thread ? "this thread" : `this ${eventNoun()}` }];
  return [{ rows: rowsOfEvents(pins.map((pin) => pin.event)), style: "lit", label: `in the lettered ${eventNoun()}s` }];
}

// Bars between two lists of heights.
function barPath(frame, tops, bottoms = tops.map(() => frame.floor)) {
  return tops
    .map((top, bin) => {
      const left = Math.max(frame.x(frame.edges[bin]), 0);
      const right = Math.min(frame.x(frame.edges[bin + 1]) - 0.75, frame.width);
      if (top === bottoms[bin] || left >= frame.width) return "";
      return `M${left.toFixed(1)} ${bottoms[bin].toFixed(1)}V${top.toFixed(1)}H${Math.max(right, left + 0.5).toFixed(1)}V${bottoms[bin].toFixed(1)}z`;
    })
    .join("");
}

function heartbeatPanel(frame, [first, last]) {
  const { time, slot, top, heartbeat, threshold, flagged } = result.data.heartbeat;
  const floor = frame.floor + HEARTBEAT_ROOM;
  // Slots that share a pixel are drawn as the highest of them.
  const steps = (valueOf) => {
    const columns = new Map();
    time.forEach((start, place) => {
      if (start + slot <= first || start >= last) return;
      const left = Math.max(Math.floor(frame.x(start)), 0);
      const right = Math.min(frame.x(start + slot), frame.width);
      columns.set(left, [Math.max(right, left + 1), Math.max(columns.get(left)?.[1] ?? 0, valueOf(place))]);
    });
    return [...columns].map(([left, [right, value]]) => [
      left,
      right.toFixed(1),
      (floor - (value / top) * (HEARTBEAT_ROOM - 22)).toFixed(1),
    ]);
  };
  const area = (valueOf) =>
    steps(valueOf)
      .map(([left, right, y]) => `M${left} ${floor}V${y}H${right}V${floor}z`)
      .join("");
  const line = steps((place) => threshold[place]).map(
    ([left, right, y], place) => `${place ? "L" : "M"}${left} ${y}H${right}`,
  );
  return [
    svg("path", { class: "traffic", d: area((place) => heartbeat[place]) }),
    svg("path", { class: "flagged", d: area((place) => heartbeat[place] * flagged[place]) }),
    svg("path", { class: "threshold", d: line.join("") }),
    svg("path", { class: "rule", d: `M0 ${floor + 0.5}H${frame.width}` }),
  ];
}

function pinMarks(frame, pins, tops) {
  const inView = pins
    .map((pin, place) => ({ ...pin, letter: pinLetter(place), to: frame.x(pin.event.onset) }))
    .filter(({ to }) => to >= 0 && to <= frame.width)
    .sort((a, b) => a.to - b.to);
  const places = spreadPins(
    inView.map((pin) => pin.to),
    frame.width,
  );
  return inView.map(({ event, changes, letter, to }, place) => {
    const from = places[place];
    const top = tops[frame.edges.findLastIndex((edge) => edge <= event.onset)];
    return svg(
      "g",
      { class: "pin", "data-event": event.number, onclick: () => go(changes) },
      svg("title", {}, `${moment(event.onset)} ${shortened(event.title || event.keywords, 120)}`),
      svg("path", { d: `M${from} 21C${from} 33 ${to} 29 ${to} ${PIN_ROOM - 3}V${top - 2}` }),
      svg("circle", { cx: from, cy: 11, r: 10.5 }),
      svg("text", { x: from, y: 15 }, letter),
    );
  });
}

function onsetMark(frame, event) {
  const x = frame.x(event.onset);
  const isLeft = x < frame.width / 2;
  return (
    x >= 0 &&
    x <= frame.width && [
      svg("path", { class: "threshold", d: `M${x} 2V${frame.floor}` }),
      svg("text", { x: x + (isLeft ? 5 : -5), y: 11, "text-anchor": isLeft ? "start" : "end" }, "onset"),
    ]
  );
}

// Shows one pinned event's posts alone while the pointer or the focus is on it. Without an event, shows all again.
export let spotlight = () => {};

// `pins` are the events to mark, each with the changes of address that open it.
export function drawChart(view, pins, width) {
  const [first, last] = view.range;
  const isOverview = !view.event && !view.story;
  const hasHeartbeat = isOverview && result.data.heartbeat;
  const { edges, unit } = timeBins(first, last, width / (view.event ? 2 * LEAST_BAR : LEAST_BAR));
  const ceiling = pins.length ? PIN_ROOM : 20;
  const floor = ceiling + (width < 600 ? 100 : 135);
  const frame = { edges, width, floor, x: (time) => ((time - first) / (last - first)) * width };
  const height = floor + (hasHeartbeat ? HEARTBEAT_ROOM : 0) + AXIS_ROOM;
  const counted = (rows) => histogram(rows.map(timeOf), edges);
  const sum = (a, b) => a.map((posts, bin) => posts + b[bin]);
  const { omitted } = result.data;
  const traffic = sum(
    counted(view.all),
    histogram(isOverview ? omitted.time : [], edges, (place) => omitted.posts[place]),
  );

  const series = colouredSeries(view, pins);
  const stacks = [traffic.map(() => 0)];
  for (const { rows } of series) stacks.push(sum(stacks.at(-1), counted(rows)));
  // A few matches would vanish under the traffic, so they get the axis, and the traffic only shows its shape.
  const ownScale = view.matches && largest(stacks.at(-1)) > 0 && 4 * largest(stacks.at(-1)) < largest(traffic);
  const most = largest(ownScale ? stacks.at(-1) : traffic, 1);
  const heights = (counts, top = most) =>
    counts.map((posts) => floor - (posts ? Math.max(1.5, (posts / top) * (floor - ceiling)) : 0));
  const bars = series.map(({ style }, place) =>
    svg("path", { class: style, d: barPath(frame, heights(stacks[place + 1]), heights(stacks[place])) }),
  );
  const power = Math.ceil(10 ** Math.floor(Math.log10(most)) / 2);
  const level = Math.floor(most / power) * power;
  const [levelY] = heights([level]);
  const trafficTops = heights(traffic, largest(traffic, 1));
  const spot = svg("path", { class: "lit" });

  $("#chart").setAttribute("viewBox", `0 0 ${width} ${height}`);
  refill(
    $("#chart"),
    svg("path", { class: "rule", d: `M0 ${levelY}H${width}M0 ${floor + 0.5}H${width}` }),
    svg("path", { class: ownScale ? "traffic faint" : "traffic", d: barPath(frame, trafficTops) }),
    svg("g", { class: "series" }, bars),
    spot,
    hasHeartbeat && heartbeatPanel(frame, view.range),
    timeTicks(first, last, Math.max(width / 80, 3)).map(([time, label]) => [
      svg("path", { class: "rule", d: `M${frame.x(time)} ${height - AXIS_ROOM}v5` }),
      svg("text", { x: within(frame.x(time), 22, width - 22), y: height - 5, "text-anchor": "middle" }, label),
    ]),
    pinMarks(frame, pins, trafficTops),
    view.event && !result.data.heartbeat && onsetMark(frame, view.event),
    svg("text", { class: "level", x: 0, y: levelY - 4 }, count(level)),
    svg("rect", { id: "brush", y: ceiling - 8, height: height - AXIS_ROOM - ceiling + 8 }),
  );
  spotlight = (event) => {
    const rows = event?.rows.filter((row) => !view.matches || view.matches[row]) ?? [];
    spot.setAttribute("d", barPath(frame, heights(counted(rows))));
    $("#chart").classList.toggle("spotlit", Boolean(event));
    for (const pin of $("#chart").querySelectorAll(".pin"))
      pin.classList.toggle("chosen", pin.dataset.event === `${event?.number}`);
  };
  spotlight();

  const key = (style, label) => html("span", {}, html("i", { class: style }), label);
  const isHidden = stacks.at(-1).every((posts, bin) => posts === traffic[bin]);
  refill(
    $("#legend"),
    html("span", {}, `Posts per ${unit}`),
    !isHidden && key("traffic", ownScale ? "all, on a smaller scale" : "all"),
    series.filter(({ rows }) => rows.length).map(({ style, label }) => key(style, label)),
    hasHeartbeat && key("flagged", "heartbeat of flagged slots, over its dashed threshold (square-root scale)"),
  );
}
