"""The text of a post as its readers saw it."""

import html
import re
from collections.abc import Sequence
from html.entities import html5

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.table import TEXT, find_bytes, flags, patch, text_bytes

# Exports escape twice, hence the repeated "amp;". The semicolon is required, or a link's "&copy=1" would change.
_ENTITY = re.compile(r"&(?:amp;|#38;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_RETWEET = r"^RT @(?P<user>\w+): "


def blank_to_null(values: pa.Array) -> pa.Array:
    """Values without the space around them, and missing where nothing is left."""
    values = pc.utf8_trim_whitespace(values)
    empty = pc.equal(pc.binary_length(values), 0)
    return pc.if_else(empty, None, values) if empty.true_count else values


def without_stand_ins(values: pa.Array, stand_ins: Sequence[str]) -> pa.Array:
    """Missing where a value only says that there is none."""
    hits = pc.is_in(values, pa.array(stand_ins, TEXT))
    return pc.if_else(hits, None, values) if hits.true_count else values


def join(*parts: pa.Array | str) -> pa.Array:
    """Element-wise concatenation, missing where a part is."""
    return pc.binary_join_element_wise(*(pa.scalar(p, TEXT) if isinstance(p, str) else p for p in (*parts, "")))


def without_markup(texts: pa.Array, markup: str) -> pa.Array:
    if markup == "backslash":
        return pc.replace_substring_regex(texts, r"(\\r)?\\n", "\n")
    if markup == "html":
        bare = pc.replace_substring_regex(texts, r"<br\s*/?>|</(p|li|blockquote|h\d)>", "\n")
        bare = pc.replace_substring_regex(bare, r"<[^<>]*>", "")
        return blank_to_null(pc.if_else(pc.match_substring_regex(texts, r"</\w+>|<br"), bare, texts))
    return texts


def with_originals(texts: pa.Array, originals: pa.Array, users: pa.Array) -> pa.Array:
    """Retweets as `RT @user: ` and the original's full text."""
    users = pc.coalesce(users, pc.struct_field(pc.extract_regex(texts, _RETWEET), "user"))
    # Where the export repeats the retweet's own text as the original, the prefix is there already.
    originals = pc.if_else(
        pc.equal(originals, texts).fill_null(False), pc.replace_substring_regex(originals, _RETWEET, ""), originals
    )
    return pc.coalesce(join("RT @", users, ": ", originals), texts, originals)


def tidy(texts: pa.Array) -> pa.Array:
    """HTML entities decoded, and every line break a line feed. Tidying twice changes nothing more."""
    starts, codes = text_bytes(texts)
    # One pass over the bytes finds the few texts worth a look, several times faster than a pattern over all texts.
    suspects = np.unique(np.searchsorted(starts, find_bytes(codes, b";\r\0"), side="right") - 1)
    mask = np.zeros(len(texts), bool)
    mask[suspects] = flags(pc.match_substring_regex(texts.take(suspects), r"&#?\w+;|[\r\x00]"))
    return patch(texts, mask, _tidy)


def _tidy(text: str) -> str | None:
    return decode_entities(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ").strip() or None


def decode_entities(text: str) -> str:
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}") if entity[1][0] == "#" else html5.get(entity[1], f"&{entity[1]}")
