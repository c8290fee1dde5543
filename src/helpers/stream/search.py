"""Full-text search in a store. The words typed are only ever text, never a query language."""

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.core.errors import InputError
from helpers.stream.store import reading

if TYPE_CHECKING:
    import pandas as pd

# Scripts written without spaces are indexed by character and sought as phrases, so no segmenter can disagree.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff]")
_SIGN = re.compile(r"[^\w\0-\u1fff]")
COLUMNS = ["id", "time", "event", "story", "text"]


def searchable(texts: list[str]) -> list[str]:
    """Texts as the index reads them. SQLite would take a recent emoji for a letter of the word next to it."""
    return [
        text if text.isascii() else _UNSPACED.sub(r" \g<0> ", _SIGN.sub(" ", unicodedata.normalize("NFKC", text)))
        for text in texts
    ]


def find_posts(store: str | Path, words: str, *, limit: int = 20) -> list[tuple]:
    """COLUMNS of the latest posts that hold all the words, with the time in Unix microseconds."""
    terms = words.encode(errors="replace").decode().replace("\0", " ").split()
    if not terms or limit < 1:
        raise InputError("give at least one word to search for, and a limit of 1 or more")
    worded = [term for term in terms if any(map(str.isalnum, term))]
    signs = [term for term in terms if term not in worded]  # the index holds no punctuation and no emoji
    phrases = " ".join('"{}"'.format(term.replace('"', '""')) for term in searchable(worded))
    source, order = ("words JOIN posts ON posts.seq = words.rowid", "words.rowid") if worded else ("posts", "posts.seq")
    tests = ["words MATCH ?"] * bool(worded) + ["instr(posts.text, ?)"] * len(signs)
    sql = f"""SELECT id, time, event, story, posts.text FROM {source}
        LEFT JOIN instances USING (instance) WHERE {" AND ".join(tests)} ORDER BY {order} DESC LIMIT ?"""
    with reading(store) as opened:
        return opened.db.execute(sql, [*[phrases] * bool(worded), *signs, min(limit, 2**62)]).fetchall()


def search(store: str | Path, words: str, *, limit: int = 20) -> "pd.DataFrame":
    """The latest posts that hold all the words. `event` and `story` are missing while a post's slice is open."""
    import pandas as pd

    found = pd.DataFrame(find_posts(store, words, limit=limit), columns=COLUMNS)
    return found.assign(time=pd.to_datetime(found["time"], unit="us", utc=True)).astype(
        {"event": "Int64", "story": "Int64"}
    )
