"""Values of any type as Arrow arrays of text, and small operations on such arrays."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.parallel import row_blocks

TEXT, TIME = pa.large_string(), pa.timestamp("us", "UTC")
_EXACT_NUMBER = r"^(0|-?[1-9]\d{0,14})$|^-?(0|[1-9]\d{0,14})\.(0|\d{0,19}[1-9])$"


def cell_text(value: Any) -> str | None:
    """One value of any type as text. Records and missing values have none."""
    if type(value) in (int, bool, datetime):
        return str(value)
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # an emoji cut in half
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict):  # MongoDB writes {"$date": ...} and {"$numberLong": ...}
        value = value.get("$date", value)
        inner = (value.get("$numberLong") or value.get("$oid")) if isinstance(value, dict) else value
        return cell_text(inner) if isinstance(inner, str | int) else None
    if isinstance(value, list | tuple | np.ndarray):
        # Formatted text comes as pieces, some of them records, that have their own spaces.
        pieces = [item.get("text") if isinstance(item, dict) else item for item in value]
        between = "" if any(isinstance(item, dict) for item in value) else " "
        return between.join(cell_text(piece) or "" for piece in pieces if np.isscalar(piece)) or None
    return None if value is None or pd.isna(value) else str(value)


def as_arrow(values: Any) -> pa.Array:
    """A column as one array, of timestamps if it has that type and else of text."""
    if isinstance(values, pd.Series):
        # Arrow would turn a mix of Python objects into one type, and lose the digits of a long id or a time's zone.
        typed = values.dtype.kind in "iuM" or pd.api.types.is_string_dtype(values.dtype)
        values = pa.array(values) if typed and not values.dtype.name.startswith(("object", "Sparse")) else list(values)
    if isinstance(values, pa.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    if isinstance(values, pa.Array):
        if values.type in (TEXT, pa.string(), pa.null()) or pa.types.is_integer(values.type):
            return values.cast(TEXT)
        if pa.types.is_timestamp(values.type):
            return values
        values = values.to_pylist()
    kinds = set(map(type, values)) - {type(None)}
    with suppress(UnicodeError, OverflowError):
        if kinds <= {str} or kinds == {int}:
            return pa.array(values, pa.int64() if int in kinds else TEXT).cast(TEXT)
    return pa.array(map(cell_text, values), TEXT, size=len(values))


def as_text(values: Any) -> pa.Array:
    return as_arrow(values).cast(TEXT)


def as_series(values: Any) -> pd.Series:
    """A column for the user: numbers where every text is one that is written back the same, like 12 but not 007."""
    if isinstance(values, pd.Series):
        return values
    filled = pc.if_else(pc.equal(values, ""), None, values)
    if filled.null_count < len(filled) and all(
        pc.all(pc.match_substring_regex(part, _EXACT_NUMBER), min_count=0).as_py() for part in (filled[:20], filled)
    ):
        whole = not pc.any(pc.match_substring(filled, ".")).as_py()
        filled = filled.cast(pa.int64() if whole else pa.float64())
    return filled.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def blank_to_null(values: pa.Array) -> pa.Array:
    """Values without the space around them, and missing where nothing is left."""
    values = pc.utf8_trim_whitespace(values)
    return null_where(values, pc.equal(pc.binary_length(values), 0))


def null_where(values: pa.Array, mask: pa.Array) -> pa.Array:
    return pc.if_else(mask, None, values) if mask.true_count else values


def join(*parts: pa.Array | str) -> pa.Array:
    """Element-wise concatenation, missing where a part is."""
    return pc.binary_join_element_wise(*(pa.scalar(p, TEXT) if isinstance(p, str) else p for p in (*parts, "")))


def find_bytes(codes: np.ndarray, signs: bytes) -> np.ndarray:
    """Where any of a few bytes stand. Going by blocks keeps the comparisons within the processor's cache."""
    found = [
        block.start + np.flatnonzero(reduce(or_, (codes[block] == sign for sign in signs)))
        for block in row_blocks(len(codes), 1 << 18)
    ]
    return np.concatenate([np.zeros(0, np.int64), *found])


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask as a NumPy one, false where missing."""
    return np.array(mask.fill_null(False))


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(values, pattern))


def patch(values: pa.Array, signs: bytes, pattern: str, change: Callable[[str], str | None]) -> pa.Array:
    """Apply a Python function to the few values that match a pattern. Every match must hold one of the `signs`."""
    _, offsets, data = values.buffers()
    starts = np.frombuffer(offsets, np.int64)[values.offset : values.offset + len(values) + 1]
    places = find_bytes(np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], signs) + starts[0]
    mask = np.zeros(len(values), bool)
    mask[np.searchsorted(starts, places, side="right") - 1] = True
    mask[mask] = matches(values.filter(mask), pattern)
    if not mask.any():
        return values
    coded = values.filter(mask).dictionary_encode()
    changed = pa.array(map(change, coded.dictionary.to_pylist()), TEXT)
    return pc.replace_with_mask(values, pa.array(mask), changed.take(coded.indices))
