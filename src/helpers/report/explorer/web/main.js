// Lays the page out, and draws it again whenever the address or the result changes.
import { followAddress, go, state } from "./address.js";
import { drawChart } from "./chart.js";
import { $, html, refill, svg } from "./dom.js";
import { editBar } from "./editing.js";
import { eventContent, eventHeading } from "./event.js";
import { followServer, followWidget, tellWidget, widget } from "./host.js";
import { overviewContent, pinsOf } from "./overview.js";
import { ticked } from "./posts.js";
import { loadResult, result } from "./result.js";
import { stepLinks } from "./steps.js";
import { drawLinks, storyContent, storyHeading } from "./story.js";
import { longDates, useZone } from "./times.js";
import { optionControls, optionsButton, searchBox, statusLine } from "./tools.js";
import { unpack } from "./unpack.js";
import { currentView } from "./view.js";
import { listenForZoom, zoomControls } from "./zoom.js";

const PRINTED_WIDTH = 700; // pixels: about the text width of A4 and of Letter
const SHORTCUTS = { n: "#next", p: "#previous", Escape: "#up" };
const drawn = { view: null, pins: [], width: 0, data: null };

const byKey = (key) => key && $(`[data-key="${CSS.escape(key)}"]`);
const listedItems = () => [...document.querySelectorAll("[data-item]")];

function drawPictures(width = $("#chart").clientWidth || PRINTED_WIDTH) {
  drawn.width = width;
  drawChart(drawn.view, drawn.pins, width);
  drawLinks();
}

function fitChart() {
  if (!matchMedia("print").matches && $("#chart").clientWidth !== drawn.width)
    requestAnimationFrame(() => drawPictures());
}

// The selection is the ticked posts, or else all that are in view.
function drawSelection() {
  const rows = ticked.size ? [...ticked].sort((a, b) => a - b) : drawn.view.rows;
  refill($("#options"), optionControls(drawn.view, drawn.pins, rows));
  refill($("#edits"), editBar(drawn.view));
  if (widget.isPresent)
    tellWidget({ eventbook: "select", rows: Int32Array.from(rows, (row) => result.data.posts.row[row]) });
}

// The focus follows the reader: into what was opened, back to the row that was left, or on to the rows that were added.
function moveFocus(before, key, oldItems) {
  const isOther = (name) => before[name] !== state[name];
  const isStep = key === "next" || key === "previous";
  if (isOther("event") || isOther("story")) {
    const leftEvent = !isOther("story") && byKey(`event ${before.event}`);
    const left = !state.event && (leftEvent || (!state.story && byKey(`story ${before.story}`)));
    if (!left) scrollTo(0, Math.min(scrollY, $("#explorer").offsetTop));
    const target = left || byKey(isStep ? key : "heading") || $(".tabs [aria-current]");
    target.focus({ preventScroll: !left });
  } else if (key?.startsWith("more ")) {
    const added = listedItems().find((item) => !oldItems.has(item.dataset.item));
    (added?.querySelector("a[data-key], input") ?? byKey(key))?.focus();
  } else if (key && document.activeElement === document.body) {
    (byKey(key) ?? byKey("heading") ?? $(".tabs [aria-current]")).focus({ preventScroll: true });
  }
}

function draw(before = state) {
  const { period, grain, zone, posts } = result.data;
  const key = document.activeElement?.dataset?.key;
  const oldItems = new Set(listedItems().map((item) => item.dataset.item));
  $("#zone").textContent = useZone(state.zone ?? zone, period, grain);
  if (posts.time.length && $("#dates")) $("#dates").textContent = longDates(...period);
  if (before.q !== state.q || !drawn.view) $("#search").value = state.q ?? "";
  if (result.data !== drawn.data || ["event", "story", "tab"].some((name) => before[name] !== state[name]))
    ticked.clear();

  const view = currentView();
  const pins = pinsOf(view);
  const isDetail = Boolean(view.event || view.story);
  Object.assign(drawn, { view, pins, data: result.data });
  const [heading, content] = view.event
    ? [eventHeading, eventContent]
    : view.story
      ? [storyHeading, storyContent]
      : [null, overviewContent];
  document.body.classList.toggle("detail", isDetail);
  refill($("#steps"), isDetail && stepLinks(view));
  refill($("#heading"), heading?.(view));
  refill($("#zooming"), zoomControls(view));
  refill($("#status"), statusLine(view));
  refill($("#content"), content(view, pins));
  drawSelection();
  drawPictures();
  moveFocus(before, key, oldItems);
}

function pressKey(press) {
  if (press.ctrlKey || press.metaKey || press.altKey || $("dialog[open]")) return;
  if (press.target.matches("input:not([type=checkbox]), select")) return;
  if (press.key === "/") {
    press.preventDefault();
    $("#search").focus();
  } else if (Object.hasOwn(SHORTCUTS, press.key)) $(SHORTCUTS[press.key])?.click();
}

async function start() {
  loadResult(await unpack($("#data").textContent));
  const redraw = () => draw();
  refill(
    $("#explorer"),
    html("nav", { id: "steps", "aria-label": "Neighbours" }),
    html("div", { id: "heading" }),
    html(
      "div",
      { class: "card", id: "stage" },
      html("div", { class: "tools" }, searchBox(), optionsButton(redraw), html("div", { id: "zooming" })),
      html("div", { id: "options" }),
      svg("svg", { id: "chart", role: "img", "aria-label": "Posts over time. Drag across the chart to zoom." }),
      html("p", { id: "legend", class: "muted" }),
      html("div", { id: "status", role: "status" }),
      html("div", { id: "content" }),
    ),
    html("div", { id: "edits", role: "status" }),
  );
  followAddress(draw);
  go({}, { replace: true });

  listenForZoom(() => drawn.view);
  new ResizeObserver(fitChart).observe($("#stage"));
  addEventListener("keydown", pressKey);
  addEventListener("ticked", drawSelection);
  addEventListener("edited", redraw);
  addEventListener("beforeprint", () => drawPictures(PRINTED_WIDTH));
  addEventListener("afterprint", () => drawPictures());
  if (result.data.live) followServer(redraw);
  else if (parent !== window) followWidget(redraw);
}

start().catch((error) => {
  refill(
    $("#explorer"),
    html("p", { class: "note" }, `The explorer cannot open in this browser, or this file is damaged: ${error.message}`),
  );
  throw error;
});
