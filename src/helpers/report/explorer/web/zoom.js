// Choosing the stretch of time in view.
import { go } from "./address.js";
import { $, button, html } from "./dom.js";
import { within } from "./lists.js";
import { result } from "./result.js";
import { between, isoTime } from "./times.js";

const LEAST_DRAG = 6; // pixels
const narrowest = () => 6 * result.data.grain;
export const rangeText = ([first, last]) => `${isoTime(Math.floor(first))}~${isoTime(Math.ceil(last))}`;

// The new range is given in shares of the present one: (0, 1) leaves it as it is.
function zoomTo(view, low, high, options) {
  const [first, last] = view.range;
  const { limits, home, rangeKey } = view;
  const span = Math.max((high - low) * (last - first), narrowest());
  if (span >= limits[1] - limits[0])
    return go({ [rangeKey]: `${limits}` === `${home}` ? "" : rangeText(limits) }, options);
  const start = within(first + ((low + high) / 2) * (last - first) - span / 2, limits[0], limits[1] - span);
  return go({ [rangeKey]: rangeText([start, start + span]) }, options);
}

export function zoomControls(view) {
  const [first, last] = view.range;
  const { limits, zoomed } = view;
  const step = (sign, label, low, high, isOff) =>
    button(sign, () => isOff || zoomTo(view, low, high), { "aria-label": label, "aria-disabled": isOff && "true" });
  return [
    html("span", { class: "muted", id: "range" }, between(...(zoomed ? view.range : view.period))),
    html(
      "span",
      { class: "zoom" },
      zoomed && button("Reset", () => go({ [view.rangeKey]: "" })),
      step("‹", "Earlier", -0.5, 0.5, !zoomed || first <= limits[0]),
      step("›", "Later", 0.5, 1.5, !zoomed || last >= limits[1]),
      step("−", "Zoom out", -0.5, 1.5, first <= limits[0] && last >= limits[1]),
      step("+", "Zoom in", 0.25, 0.75, last - first <= narrowest() + 2),
    ),
  ];
}

// Dragging chooses a range. A double click, a pinch on a trackpad or Ctrl with the wheel zooms about the pointer.
export function listenForZoom(getView) {
  const chart = $("#chart");
  let from = null;
  const share = (input) => within((input.clientX - chart.getBoundingClientRect().left) / chart.clientWidth, 0, 1);
  const dragged = (input) => [Math.min(from, share(input)), Math.max(from, share(input))];
  const about = (input, factor, options) =>
    zoomTo(getView(), share(input) * (1 - factor), share(input) * (1 - factor) + factor, options);
  const brush = (low, high) => {
    $("#brush").setAttribute("x", `${100 * low}%`);
    $("#brush").setAttribute("width", `${100 * (high - low)}%`);
  };
  const release = (input) => {
    if (from === null) return;
    const [low, high] = dragged(input);
    from = null;
    brush(0, 0);
    if (input.type === "pointerup" && (high - low) * chart.clientWidth > LEAST_DRAG) zoomTo(getView(), low, high);
  };
  chart.addEventListener("pointerdown", (input) => (from = input.button ? null : share(input)));
  addEventListener("pointermove", (input) => from !== null && brush(...dragged(input)));
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  chart.addEventListener("dblclick", (input) => about(input, 0.4));
  chart.addEventListener(
    "wheel",
    (input) => {
      if (!input.ctrlKey) return;
      input.preventDefault();
      about(input, Math.exp(within(input.deltaY, -30, 30) / 100), { replace: getView().zoomed });
    },
    { passive: false },
  );
}
