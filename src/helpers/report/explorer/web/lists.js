// Small operations on lists of numbers.
export const within = (number, low, high) => Math.max(low, Math.min(number, high));
export const largest = (numbers, least = 0) => numbers.reduce((most, number) => Math.max(most, number), least);

// [key, items] for each key, the commonest first. Ties keep their order.
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

export function evenSample(items, size) {
  if (items.length <= size) return items;
  return Array.from({ length: size }, (_, place) => items[Math.floor((place * items.length) / size)]);
}

// How many of the sorted times fall between each two edges. `weightOf` takes a time's place.
export function histogram(times, edges, weightOf = () => 1) {
  const counts = Array.from(edges.slice(1), () => 0);
  let bin = 0;
  times.forEach((time, place) => {
    if (time < edges[0] || time >= edges.at(-1)) return;
    while (time >= edges[bin + 1]) bin++;
    counts[bin] += weightOf(place);
  });
  return counts;
}
