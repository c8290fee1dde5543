// The chart of the traffic, with a lettered pin for each leading event, and the list of those events.
const SPANS = [
  ...[1, 5, 10, 30].map((n) => [n, n, "second"]),
  ...[1, 2, 5, 10, 15, 30].map((n) => [n * MINUTE, n, "minute"]),
  ...[1, 2, 3, 6, 12].map((n) => [n * HOUR, n, "hour"]),
  ...[1, 2, 7, 14, 28, 84, 364, 3640].map((n) => [n * DAY, n, "day"]),
];
const PINS = 10, PIN_GAP = 25, TOP = 44, AXIS = 24;

// The best events. One counts for less once its story or its moment has a pin, or a single burst would take them all.
function leading(events, span) {
  const left = events.map((event, place) => ({ event, place: place + 1, cost: place + 1 })), chosen = [];
  while (left.length && chosen.length < PINS) {
    const { event } = left.sort((a, b) => a.cost - b.cost).shift();
    chosen.push(event);
    for (const other of left) {
      const apart = Math.abs(other.event.peak - event.peak) / span, sameStory = other.event.story === event.story;
      const factor = apart < (sameStory ? 1 / 25 : 1 / 400) ? 8 : sameStory ? 2 : 1;
      other.cost = Math.max(other.cost, other.place * factor);
    }
  }
  return chosen.sort((a, b) => a.peak - b.peak);
}

function rebin(histograms, span) {
  const bins = new Map();
  for (const [gaps, counts] of histograms) {
    let at = 0;
    gaps.forEach((gap, place) => {
      const bin = Math.floor(((at += gap) * data.step) / span);
      bins.set(bin, (bins.get(bin) ?? 0) + counts[place]);
    });
  }
  return bins;
}

function ticks(first, last, most) {
  const least = (last - first) / most, marks = [];
  if (least <= 14 * DAY) {
    const [span] = SPANS.find(([span]) => span >= least);
    for (let time = Math.ceil(first / span) * span; time <= last; time += span)
      marks.push([time, time % DAY ? clock(time, span < MINUTE) : day(time)]);
    return marks;
  }
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600].find((n) => (n * YEAR) / 12 >= least) ?? 6000;
  for (let at = Math.floor((year(first) * 12) / months) * months; at < (year(last) + 1) * 12; at += months) {
    const time = new Date(0).setUTCFullYear(Math.floor(at / 12), at % 12) / 1000;
    if (time >= first && time <= last) marks.push([time, at % 12 ? month(time) : `${year(time)}`]);
  }
  return marks;
}

// Sorted places moved as little as keeps them apart: neighbours that touch are centred as one run.
function spread(places, width) {
  const runs = [], gap = Math.min(PIN_GAP, width / places.length);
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

function drawTimeline([first, last], events) {
  const chart = $("#chart"), { width, height } = chart.getBoundingClientRect(), floor = height - AXIS;
  const x = (time) => ((time - first) / (last - first)) * width;
  const [span, number, unit] =
    SPANS.find(([span]) => span % data.step === 0 && x(first + span) >= 3) ?? SPANS.at(-1);
  const visible = (histograms) =>
    [...rebin(histograms, span)].filter(([bin]) => (bin + 1) * span > first && bin * span < last);
  const traffic = new Map(visible([data.traffic])), most = Math.max(...traffic.values(), 1);
  const y = (posts) => floor - (posts ? Math.max(1.5, (posts / most) * (floor - TOP)) : 0);
  const bars = (bins) =>
    bins.map(([bin, posts]) => {
      const left = Math.max(x(bin * span), 0), right = Math.min(x((bin + 1) * span) - 0.75, width);
      return `M${left} ${floor}V${y(posts)}H${Math.max(right, left + 0.5)}V${floor}z`;
    }).join("");

  const pinned = leading(events.filter((event) => event.peak >= first && event.peak <= last), last - first);
  const lit = svg("path", { class: "lit" }), places = spread(pinned.map((event) => x(event.peak)), width);
  const light = (chosen) => {
    lit.setAttribute("d", bars(visible((chosen ? [chosen] : pinned).map((event) => event.traffic))));
    for (const part of [pins, rows])
      part.forEach((element, place) => element.classList.toggle("chosen", pinned[place] === chosen));
  };
  const handlers = (event) => ({
    onclick: () => openEvent(event),
    onpointerenter: () => light(event),
    onpointerleave: () => light(),
  });
  const letter = (place) => String.fromCharCode(65 + place);
  const pins = pinned.map((event, place) => {
    const from = places[place], to = x(event.peak), top = y(traffic.get(Math.floor(event.peak / span)));
    return svg(
      "g",
      { class: "pin", ...handlers(event) },
      svg("title", {}, event.title),
      svg("path", { d: `M${from} 21C${from} 33 ${to} 29 ${to} ${TOP - 3}V${top - 2}` }),
      svg("circle", { cx: from, cy: 11, r: 10.5 }),
      svg("text", { x: from, y: 15 }, letter(place)),
    );
  });
  const rows = pinned.map((event, place) =>
    html("li", {}, html(
      "button",
      handlers(event),
      html("span", { class: "letter" }, letter(place)),
      html("span", { class: "title", dir: "auto" }, event.title),
      gist(event, 4),
    )),
  );
  const power = Math.ceil(10 ** Math.floor(Math.log10(most)) / 2), level = Math.floor(most / power) * power;
  chart.replaceChildren(
    svg("path", { class: "rule", d: `M0 ${y(level)}H${width}M0 ${floor + 0.5}H${width}` }),
    svg("path", { class: "traffic", d: bars([...traffic]) }),
    lit,
    ...ticks(first, last, Math.max(width / 75, 3)).flatMap(([time, label]) => [
      svg("path", { class: "rule", d: `M${x(time)} ${floor}v5` }),
      svg("text", { class: "tick", x: within(x(time), 18, width - 18), y: height - 5 }, label),
    ]),
    ...pins,
    svg("text", { class: "level", x: 0, y: y(level) - 4 }, count(level)),
    svg("rect", { id: "brush", y: TOP - 8, height: floor - TOP + 8 }),
  );
  light();
  $("#unit").textContent = `posts per ${number === 1 ? unit : many(number, unit)}`;
  $("#chronicle").style.setProperty("--rows", Math.ceil(rows.length / 2));
  $("#chronicle").replaceChildren(...rows);
}

// Dragging chooses a range; a double click, a pinch on a trackpad or Ctrl with the wheel zooms about the pointer.
function listenForZoom(zoom) {
  const chart = $("#chart");
  const share = (input) => within((input.clientX - chart.getBoundingClientRect().left) / chart.clientWidth, 0, 1);
  const about = (input, factor) => zoom(share(input) * (1 - factor), share(input) * (1 - factor) + factor);
  let from = null;
  const brush = (low, high) => fill($("#brush"), { x: `${100 * low}%`, width: `${100 * (high - low)}%` }, []);
  const chosen = (input) => [Math.min(from, share(input)), Math.max(from, share(input))];
  chart.addEventListener("pointerdown", (input) => (from = input.button ? null : share(input)));
  addEventListener("pointermove", (input) => from !== null && brush(...chosen(input)));
  for (const ending of ["pointerup", "pointercancel"])
    addEventListener(ending, (input) => {
      if (from === null) return;
      const [low, high] = chosen(input);
      from = null;
      brush(0, 0);
      if (ending === "pointerup" && (high - low) * chart.clientWidth > 6) zoom(low, high);
    });
  chart.addEventListener("dblclick", (input) => about(input, 0.4));
  chart.addEventListener("wheel", (input) => {
    if (!input.ctrlKey) return;
    input.preventDefault();
    about(input, Math.exp(within(input.deltaY, -30, 30) / 100));
  }, { passive: false });
}
