"""The bytes of a result file. Tables are CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

Content: TypeAlias = pd.DataFrame | str | bytes

# What a spreadsheet would run. Apostrophes before it get one more, so that the escape can be undone.
_FORMULA = r"^'*\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^-\d+(\.\d+)?$"
_CALL = r"^\s*[=+\-@].*[(|!]"  # ids stay as they are, short of calling a function or a program


def write_content(path: Path, content: Content) -> None:
    """Write a frame as CSV, a string as UTF-8, and bytes as they are."""
    with path.open("wb") as file:
        if not isinstance(content, pd.DataFrame):
            file.write(content.encode() if isinstance(content, str) else content)
            return
        names, header = [str(name) for name in content.columns], io.StringIO()
        csv.writer(header, lineterminator="\n").writerow(_escape(pa.array(names, pa.string()), _FORMULA).to_pylist())
        file.write(codecs.BOM_UTF8 + header.getvalue().encode())  # without the mark, Excel garbles all but ASCII
        table = pa.table([_cells(name, content.iloc[:, position]) for position, name in enumerate(names)], names)
        table = table.combine_chunks()  # given an empty chunk, Arrow's writer copies stray memory into the file
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False, batch_size=16384))


def _cells(name: str, column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype.kind == "M":
        return _iso_times(pa.array(column))
    if column.dtype.kind in "biuf":
        return pa.array(column)
    texts = pa.array(column.astype("str"), pa.large_string())
    return _escape(texts, _CALL if name == "id" or name.endswith("_id") else _FORMULA)


def _escape(texts: pa.Array, pattern: str) -> pa.Array:
    risky = pc.match_substring_regex(texts, pattern)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(texts, 0, 0, "'"), texts)


def _iso_times(times: pa.Array) -> pa.Array:
    """2014-06-18T16:20:00Z. A column has one number of decimals, as pandas needs to parse it: the fewest that fit."""
    times = times.cast(pa.timestamp(times.type.unit))
    for unit in ("s", "ms", "us", "ns"):
        coarse = times.cast(pa.timestamp(unit), safe=False)
        if coarse.cast(times.type).equals(times):
            break
    return pc.binary_replace_slice(pc.binary_replace_slice(coarse.cast(pa.string()), 10, 11, "T"), 99, 99, "Z")
