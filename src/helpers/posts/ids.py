"""Ids: kept exact where the file has them, derived from the post where it has not."""

import re
import string
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from helpers.posts.table import TEXT, flags

# What a float leaves of a long id: 1.2316E+18, or 5018910000000000.0.
_RUINED = r"^\d([.,]\d+[eE]\+?|[eE]\+)\d+$|^\d{16,}[.,]0+$"
_BASE62 = {digit: value for value, digit in enumerate(string.digits + string.ascii_lowercase + string.ascii_uppercase)}


def clean_ids(ids: pa.Array) -> pa.Array:
    """Ids without the wrapping that guards them in spreadsheets, and missing where they were ruined."""
    if (
        pc.ascii_is_alnum(ids).false_count == 0
        or not pc.match_substring_regex(ids, r"""^['="]|^\d[\d.,eE+]*$""").true_count
    ):
        return ids
    ids = pc.replace_substring_regex(ids, r"""^(?:'|=?")(\d+)['"]?$|^(\d{1,15})\.0$""", r"\1\2")
    return pc.if_else(pc.match_substring_regex(ids, _RUINED), None, ids)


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
    numbers = pc.if_else(fits, ids, None).cast(pa.int64())
    return pc.multiply(pc.add(pc.shift_right(numbers, 22), start), tick * 1000)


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
