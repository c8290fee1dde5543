// Reads the data that packing.py writes.
const NEWLINE = 10;

function inflated(line) {
  const letters = atob(line);
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

function integers(planes, [start, length, width, least]) {
  const values = new Float64Array(length).fill(least);
  for (let plane = 0; plane < width; plane++) {
    const first = start + plane * length;
    const unit = 256 ** plane;
    for (let place = 0; place < length; place++) values[place] += planes[first + place] * unit;
  }
  return values;
}

function withIntegers(value, planes) {
  if (value?.$integers) return integers(planes, value.$integers);
  const isTextList = Array.isArray(value) && typeof value[0] === "string";
  if (value && typeof value === "object" && !isTextList) {
    for (const key of Object.keys(value)) value[key] = withIntegers(value[key], planes);
  }
  return value;
}

export async function unpack(text) {
  const blocks = await Promise.all(text.split("\n").map(inflated));
  const bytes = new Uint8Array(blocks.reduce((sum, block) => sum + block.byteLength, 0));
  let at = 0;
  for (const block of blocks) {
    bytes.set(new Uint8Array(block), at);
    at += block.byteLength;
  }
  const end = bytes.indexOf(NEWLINE);
  return withIntegers(JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), bytes.subarray(end + 1));
}
