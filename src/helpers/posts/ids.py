"""Ids: kept exact where the file has them, derived from the post where it has not."""

import re
import string
import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from helpers.posts.cells import TEXT, as_text, flags, join, null_where

# What a float leaves of a long id: 1.2316E+18, or 5018910000000000.0.
_RUINED = r"^\d([.,]\d+[eE]\+?|[eE]\+)\d+$|^\d{13,}000\.0$"
_BASE62 = {digit: value for value, digit in enumerate(string.digits + string.ascii_lowercase + string.ascii_uppercase)}


def clean_ids(ids: pa.Array) -> pa.Array:
    """Ids without the wrapping that guards them in spreadsheets, and missing where they were ruined."""
    content = (ids.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    if not any(sign in content for sign in b"'\".,+"):
        return ids
    ids = null_where(ids, pc.match_substring_regex(ids, _RUINED))
    return pc.replace_substring_regex(ids, r"""^(?:'|=?")(\d+)['"]?$|^(\d+)\.0$""", r"\1\2")


def all_different(ids: pa.Array) -> bool:
    """Whether every row has an id of its own. Most ids are numbers, which are compared fastest as such."""
    with suppress(pa.ArrowInvalid):
        ids[:1].cast(pa.int64())
        if not ids.null_count and np.diff(np.sort(ids.cast(pa.int64()))).all():
            return True
    return not ids.null_count and len(ids.unique()) == len(ids)


def weibo_id(bid: str | None) -> str | None:
    """The number behind the letters in a Weibo link, which no spreadsheet rounds.

    >>> weibo_id("z0JH2lOMb")
    '3501756485200075'
    """
    if not bid or not re.fullmatch("[0-9a-zA-Z]{9}", bid):
        return None
    groups = (bid[:1], bid[1:5], bid[5:])
    numbers = [sum(_BASE62[digit] * 62**power for power, digit in enumerate(group[::-1])) for group in groups]
    return "{}{:07}{:07}".format(*numbers)


def times_in_ids(ids: pa.Array, clock: tuple[int, int, int]) -> pa.Array:
    """The times in microseconds that tweet ids and their like hold; missing for other ids."""
    digits, start, tick = clock
    fits = pc.match_substring_regex(ids, rf"^[1-9]\d{{{digits - 1},17}}$|^[1-8]\d{{18}}$")
    rounded = pc.ends_with(ids, "0" * 11)  # so far that its time would be off by minutes or more
    numbers = pc.if_else(pc.and_not(fits, rounded), ids, None).cast(pa.int64())
    times = pc.multiply(pc.add(pc.shift_right(numbers, 22), start), pa.scalar(tick))
    # An id that tells of a time yet to come was not made this way.
    return pc.multiply(pc.if_else(pc.less(times, int(time.time() + 86400) * 1000), times, None), 1000)


def fingerprints(times: np.ndarray, columns: Sequence[pa.Array]) -> np.ndarray:
    """A 64-bit hash of each row's time and texts, the same on every machine. A missing text adds nothing."""
    hashes = _mix(times.astype(np.uint64))
    for column in columns:
        contents = column.cast(pa.large_binary()).fill_null(b"").to_numpy(zero_copy_only=False)
        mixed = _mix(hashes ^ np.fromiter(map(xxh3_64_intdigest, contents), np.uint64, len(column)))
        hashes = np.where(flags(column.is_valid()), mixed, hashes)
    return hashes


def content_hashes(posts: pa.Table) -> np.ndarray:
    """The fingerprint of each post's time, text and user."""
    content = [as_text(posts[name]) for name in ("text", "user") if name in posts.column_names]
    return fingerprints(posts["time"].cast(pa.int64()).to_numpy(), content)


def derived_ids(hashes: np.ndarray, *, ties: np.ndarray | None = None, before: np.ndarray | int = 0) -> pa.Array:
    """`p` and 16 hexadecimal digits, from a row's hash and from how many rows before it have the same.

    Rows with the same hash are counted in the order of `ties`, after the `before` that earlier batches held.
    """
    order = np.argsort(hashes, kind="stable") if ties is None else np.lexsort((ties, hashes))
    places, ordered = np.arange(len(hashes)), hashes[order]
    ranks = np.empty(len(hashes), np.int64)
    ranks[order] = places - np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1), places, 0))
    return join("p", _hexadecimal(_mix(hashes + (ranks + before).astype(np.uint64))))


def renamed_ids(posts: pa.Table) -> pa.Array:
    """The id that each post gets if a different post has its own already: that id, `~` and a hash of the content."""
    seconds = posts.set_column(posts.column_names.index("time"), "time", pc.floor_temporal(posts["time"], 1, "second"))
    return join(as_text(posts["id"]), "~", _hexadecimal(content_hashes(seconds)))


def _hexadecimal(numbers: np.ndarray) -> pa.Array:
    digits = pa.py_buffer(numbers.astype(">u8").tobytes().hex().encode())
    return pa.Array.from_buffers(TEXT, len(numbers), [None, pa.py_buffer(np.arange(len(numbers) + 1) * 16), digits])


def _mix(values: np.ndarray) -> np.ndarray:
    """SplitMix64's last step: a bijection that spreads every bit."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
