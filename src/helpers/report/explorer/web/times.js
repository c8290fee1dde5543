// Unix seconds as dates and clock times, in the zone that the reader chose.
const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const YEAR = 365 * DAY;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const SPANS = [
  ...[1, 5, 10, 30].map((number) => [number, number, "second"]),
  ...[1, 2, 5, 10, 15, 30].map((number) => [number * MINUTE, number, "minute"]),
  ...[1, 2, 3, 6, 12].map((number) => [number * HOUR, number, "hour"]),
  ...[1, 2, 7, 14, 28, 84, 364, 3640, 36400].map((number) => [number * DAY, number, "day"]),
];
const calendar = { zone: "UTC", offsets: null, period: [0, 0], grain: 1 };

// Gives the zone that is in force, which is UTC if the browser does not know the one asked for.
export function useZone(zone, period, grain) {
  Object.assign(calendar, { period, grain });
  try {
    if (zone !== calendar.zone) {
      calendar.offsets = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
      calendar.zone = zone;
    }
  } catch {
    calendar.zone = "UTC";
  }
  return calendar.zone;
}

function zoneOffset(time) {
  if (calendar.zone === "UTC") return 0;
  const [, sign, hours = 0, minutes = 0] = calendar.offsets.format(time * 1000).match(/GMT(?:(.)(\d+):(\d+))?/);
  return (sign === "+" ? 1 : -1) * (hours * HOUR + minutes * MINUTE);
}

// A wall time is the Unix time at which a clock in Greenwich would show the same.
const wallTime = (time) => time + zoneOffset(time);
const fromWallTime = (wall) => wall - zoneOffset(wall - zoneOffset(wall));
const wallDate = (time) => new Date(wallTime(time) * 1000);

const yearOf = (time) => wallDate(time).getUTCFullYear();
const monthOf = (time) => MONTHS[wallDate(time).getUTCMonth()];
const dayOf = (time) => `${wallDate(time).getUTCDate()} ${monthOf(time)}`;
const dateOf = (time) => `${dayOf(time)} ${yearOf(time)}`;
const clockOf = (time, seconds) =>
  wallDate(time)
    .toISOString()
    .split("T")[1]
    .slice(0, seconds ? 8 : 5);
export const isoTime = (time) => new Date(time * 1000).toISOString().replace(/\.\d+Z$/, "Z");

// The day and the clock time, as far as they tell a time from the others in the page.
export function momentParts(time, seconds = false) {
  const [first, last] = calendar.period;
  const clock = clockOf(time, seconds && calendar.grain < MINUTE);
  const day = yearOf(first) === yearOf(last) && yearOf(time) === yearOf(first) ? dayOf(time) : dateOf(time);
  if (calendar.grain >= DAY && clock === "00:00") return [day];
  return dateOf(first) === dateOf(last) && dateOf(time) === dateOf(first) ? [clock] : [day, clock];
}
export const moment = (time, seconds) => momentParts(time, seconds).join(", ");

export function between(first, last) {
  if (dateOf(first) === dateOf(last)) {
    return clockOf(first) === clockOf(last) ? moment(first) : `${moment(first)} – ${clockOf(last)}`;
  }
  if (last - first <= 3 * DAY) return `${moment(first)} – ${moment(last)}`;
  return `${(yearOf(first) === yearOf(last) ? dayOf : dateOf)(first)} – ${dateOf(last)}`;
}

export const longDates = (first, last) =>
  new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: calendar.zone }).formatRange(
    first * 1000,
    last * 1000,
  );

export function duration(seconds) {
  const units = [
    [DAY, "day"],
    [HOUR, "hour"],
    [MINUTE, "minute"],
  ];
  const [length, unit] = units.find(([each]) => seconds >= 2 * each) ?? [1, "second"];
  const number = Math.max(Math.round(seconds / length), 1);
  return `${number} ${unit}${number === 1 ? "" : "s"}`;
}

// Round wall times from before `first` to after `last`. An hour that the clocks skip gives none.
function roundTimes(first, last, span) {
  const times = [];
  for (let wall = Math.floor(wallTime(first) / span) * span; !(times.at(-1) > last); wall += span) {
    const time = span <= HOUR ? wall - zoneOffset(first) : fromWallTime(wall);
    if (!(time <= times.at(-1))) times.push(time);
  }
  return times;
}

// The edges of at most about `most` bins, which are no finer than the posts' times, and the name of their length.
export function timeBins(first, last, most) {
  const fits = ([span]) => span % calendar.grain === 0 && span * most >= last - first;
  const [span, number, unit] = SPANS.find(fits) ?? SPANS.at(-1);
  return { edges: roundTimes(first, last, span), unit: number === 1 ? unit : `${number} ${unit}s` };
}

// [time, label] for at most about `most` marks on an axis.
export function timeTicks(first, last, most) {
  const least = Math.max((last - first) / most, calendar.grain);
  const marks = [];
  if (least <= 14 * DAY) {
    const [span] = SPANS.find(([each]) => each >= least);
    for (const time of roundTimes(first, last, span)) {
      marks.push([time, wallTime(time) % DAY ? clockOf(time, span < MINUTE) : dayOf(time)]);
    }
  } else {
    const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600].find((each) => (each * YEAR) / 12 >= least) ?? 6000;
    for (let at = Math.floor((yearOf(first) * 12) / months) * months; at < (yearOf(last) + 1) * 12; at += months) {
      const time = fromWallTime(new Date(0).setUTCFullYear(Math.floor(at / 12), at % 12) / 1000);
      marks.push([time, at % 12 ? monthOf(time) : `${yearOf(time)}`]);
    }
  }
  return marks.filter(([time]) => time >= first && time <= last);
}
