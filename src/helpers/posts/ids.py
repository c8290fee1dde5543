"""Ids: kept exact where the file has them, derived from the post where it has not."""

import re
import string
import time
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from helpers.posts.table import TEXT, flags, text_bytes

# What a float leaves of a long id: 1.2316E+18, or 5018910000000000.0.
_RUINED = r"^\d([.,]\d+[eE]\+?|[eE]\+)\d+$|^\d{13,}000\.0$"
_BASE62 = {digit: value for value, digit in enumerate(string.digits + string.ascii_lowercase + string.ascii_uppercase)}


def clean_ids(ids: pa.Array) -> pa.Array:
    """Ids without the wrapping that guards them in spreadsheets, and missing where they were ruined."""
    content = text_bytes(ids)[1].tobytes()
    if not any(sign in content for sign in b"'\".,+"):
        return ids
    ids = pc.if_else(pc.match_substring_regex(ids, _RUINED), None, ids)
    return pc.replace_substring_regex(ids, r"""^(?:'|=?")(\d+)['"]?$|^(\d+)\.0$""", r"\1\2")


def count_distinct(ids: pa.Array) -> int:
    """The number of different ids. Sorting a hash of their last 16 bytes proves the usual answer, all, at less cost."""
    starts, codes = text_bytes(ids)
    padded = np.concatenate([np.zeros(16, np.uint8), codes])
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)  # the 8 bytes from each place on
    hashes, lengths = np.zeros(len(ids), np.uint64), np.diff(starts)
    for back in (8, 16):
        foreign = (8 * (back - lengths).clip(0, 8)).astype(np.uint64)  # bits that belong to the id before
        hashes = _mix(hashes ^ (words[starts[1:] + 16 - back] >> foreign))
    hashes.sort()
    return len(ids) if not ids.null_count and np.diff(hashes).all() else pc.count_distinct(ids).as_py()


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


def derived_ids(hashes: np.ndarray, *, ties: np.ndarray | None = None) -> pa.Array:
    """`p` and 16 hexadecimal digits, from a row's hash and from how many rows before it have the same.

    Rows with the same hash are counted in the order of `ties`.
    """
    order = np.argsort(hashes) if ties is None else np.lexsort((ties, hashes))
    ranks, ordered = np.arange(len(hashes)), hashes[order]
    firsts = np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1), ranks, 0))
    numbers = np.empty(len(hashes), ">u8")
    numbers[order] = _mix(ordered + (ranks - firsts).astype(np.uint64))
    letters = np.full((len(hashes), 17), ord("p"), np.uint8)
    letters[:, 1:] = np.frombuffer(numbers.tobytes().hex().encode(), np.uint8).reshape(-1, 16)
    offsets = np.arange(len(hashes) + 1, dtype=np.int64) * 17
    return pa.Array.from_buffers(TEXT, len(hashes), [None, pa.py_buffer(offsets), pa.py_buffer(letters)])


def _mix(values: np.ndarray) -> np.ndarray:
    """SplitMix64's last step: a bijection that spreads every bit."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
