// Whole words and phrases, in any script.
const ASCII = /^[ -~]*$/;
// Accents on Latin and Greek letters, and the optional signs of Arabic and Hebrew. Other marks make other letters.
const OPTIONAL =
  /(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+|[\u064b-\u065f]|[\u0591-\u05bd]|[\u05bf-\u05c7]|\u0670|\u0640|\ufe0f/g;
const SAME = { "’": "'", ß: "ss", ς: "σ", ё: "е", ı: "i", "\u0e4d\u0e32": "\u0e33" };
const VARIANT = new RegExp(Object.keys(SAME).join("|"), "g");
const IN_WORD = /[\p{L}\p{N}\p{M}_]/u;
const MARK = /\p{M}/u;
const HAN = /\p{sc=Han}/u;
const HANGUL = /\p{sc=Hangul}/u;
const UNSPACED = /[\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const foldedPieces = new Map();
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

// Text without the differences that a search ignores.
export function fold(text) {
  const plain = ASCII.test(text)
    ? text.toLowerCase()
    : text
        .normalize("NFKD")
        .toLowerCase()
        .replace(OPTIONAL, "")
        .normalize("NFC")
        .replace(VARIANT, (old) => SAME[old]);
  return plain.replace(/\s{2,}|[^\S ]/g, " ");
}

// Whether a word may begin or end before this place.
function breaksAt(text, at, isEnd) {
  const before = text[at - 1];
  const after = text[at];
  if (!before || !after || !IN_WORD.test(before) || !IN_WORD.test(after)) return true;
  if (MARK.test(after)) return false;
  // A Chinese word is often part of a longer one, and a Korean particle is written onto its word.
  if (HAN.test(before) || HAN.test(after) || (isEnd && HANGUL.test(after))) return true;
  if (UNSPACED.test(before) !== UNSPACED.test(after)) return true;
  return UNSPACED.test(after) && segmenter.segment(text).containing(at).index === at;
}

// Where a term next stands in a folded text, or -1.
function findTerm(text, { words, openStart, openEnd }, from = 0) {
  for (let at = text.indexOf(words, from); at >= 0; at = text.indexOf(words, at + 1)) {
    if ((openStart || breaksAt(text, at, false)) && (openEnd || breaksAt(text, at + words.length, true))) return at;
  }
  return -1;
}

// A query is a list of clauses that must all hold. A clause is a list of terms, which were joined by OR.
export function parseQuery(query) {
  const clauses = [];
  let either = false;
  for (const [whole, minus, phrase, word] of query.matchAll(/(-?)(?:["“„«]([^"“”»]*)["“”»]?|(\S+))/g)) {
    const text = phrase ?? word;
    const words = fold(text.replace(/^\*+|\*+$/g, "")).trim();
    if (whole === "OR" && clauses.length) either = true;
    else if (words) {
      const term = { words, excluded: minus === "-", openStart: text.startsWith("*"), openEnd: text.endsWith("*") };
      if (either) clauses.at(-1).push(term);
      else clauses.push([term]);
      either = false;
    }
  }
  return clauses;
}

export const satisfies = (folded, clauses) =>
  clauses.every((terms) => terms.some((term) => findTerm(folded, term) < 0 === term.excluded));

// [start, end] of each match in a text as it was written, in order and without overlaps.
export function matchedSpans(text, clauses) {
  const terms = clauses.flat().filter((term) => !term.excluded);
  const starts = [];
  const ends = [];
  const spans = [];
  if (!terms.length) return spans;
  let folded = "";
  for (const piece of text.matchAll(/\s+|.(?:\p{M}|[\uff9e\uff9f\u1160-\u11ff])*/gsu)) {
    if (!foldedPieces.has(piece[0])) foldedPieces.set(piece[0], fold(piece[0]));
    folded += foldedPieces.get(piece[0]);
    while (starts.length < folded.length) {
      starts.push(piece.index);
      ends.push(piece.index + piece[0].length);
    }
  }
  for (const term of terms) {
    for (let at = findTerm(folded, term); at >= 0; at = findTerm(folded, term, at + term.words.length)) {
      spans.push([starts[at], ends[at + term.words.length - 1]]);
    }
  }
  return spans
    .sort((a, b) => a[0] - b[0])
    .reduce((merged, span) => {
      if (merged.at(-1)?.[1] >= span[0]) merged.at(-1)[1] = Math.max(merged.at(-1)[1], span[1]);
      else merged.push(span);
      return merged;
    }, []);
}
