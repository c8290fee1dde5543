"""The search index. The words typed are only ever text, never a query language."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from xxhash import xxh3_64_hexdigest

from helpers.core.errors import InputError
from helpers.stream.store.database import StreamStore

COLUMNS = ["id", "time", "event", "story", "text"]
# Thai, Lao, Myanmar, Khmer, kana and Chinese are written without spaces. They are indexed by character and sought as
# phrases, so no segmenter can disagree.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
# Marks that writers may leave out: accents, the points of Hebrew and Arabic, joiners and variation selectors.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u0670\u200c\u200d\ufe00-\ufe0f]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_CODE_LENGTH = 10  # hexadecimal digits


def word_codes(text: str) -> str:
    """A text as the index holds it: a hash of each word, whatever its case and accents."""
    if text.isascii():
        return " ".join(map(_code, _ASCII_WORD.findall(text.lower())))
    plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(map(_code, _word().findall(unicodedata.normalize("NFC", plain))))


def index_texts(store: StreamStore, seqs: Iterable[int], texts: Iterable[str]) -> None:
    store.write("INSERT INTO words (rowid, codes) {rows}", seqs, map(cache(word_codes), texts))  # copies are common


def unindex_text(store: StreamStore, seq: int, text: str) -> None:
    store.db.execute("INSERT INTO words (words, rowid, codes) VALUES ('delete', ?, ?)", (seq, word_codes(text)))


def is_held(store: StreamStore, word: str, first: int, last: int) -> bool:
    """Whether one of the posts from `first` to `last` holds a word."""
    sql = "SELECT 1 FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ? LIMIT 1"
    return bool(store.value(sql, f'"{word_codes(word)}"', first, last))


def holders(store: StreamStore, word: str, first: int, last: int) -> list[int]:
    """The posts from `first` to `last` that hold a word."""
    sql = "SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?"
    return [seq for (seq,) in store.rows(sql, f'"{word_codes(word)}"', first, last)]


def find_posts(store: StreamStore, words: str, *, limit: int = 20) -> list[tuple]:
    """COLUMNS of the latest posts that hold all the words, with the time in Unix microseconds."""
    terms = words.encode(errors="replace").decode().replace("\0", " ").split()
    if not terms or limit < 1:
        raise InputError("give at least one word to search for, and a limit of 1 or more")
    phrases = [f'"{codes}"' for codes in map(word_codes, terms) if codes]
    signs = [term for term in terms if not word_codes(term)]  # the index holds no punctuation and no emoji
    tests, values = ["instr(text, ?)"] * len(signs), signs
    source, order = "labelled", "seq"
    if phrases:
        source, order = "words CROSS JOIN labelled ON seq = words.rowid", "words.rowid"
        tests, values = ["words MATCH ?", *tests], [" ".join(phrases), *values]
    sql = f"SELECT {', '.join(COLUMNS)} FROM {source} WHERE {' AND '.join(tests)} ORDER BY {order} DESC LIMIT ?"
    return store.rows(sql, *values, min(limit, 2**62))


@lru_cache(maxsize=1 << 15)
def _code(word: str) -> str:
    return xxh3_64_hexdigest(word.encode())[:_CODE_LENGTH]


@cache
def _word() -> re.Pattern[str]:
    """A word is a run of letters, digits and the marks on them, such as the vowels of Hindi."""
    marks = "".join(sign for sign in map(chr, range(0x300, 0x10000)) if unicodedata.category(sign) in ("Mn", "Mc"))
    return re.compile(rf"(?=[\w{marks}])[{_UNSPACED}]|(?:(?![{_UNSPACED}_])[\w{marks}])+")
