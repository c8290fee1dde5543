"""Result files: safe to open in a spreadsheet, there whole or not at all, and never written over an input."""

import codecs
import csv
import io
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from helpers.core.errors import InputError
from helpers.posts.files import list_folder

Content: TypeAlias = pd.DataFrame | str | bytes

# What a spreadsheet would run. Apostrophes before it get one more, so that the escape can be undone.
_FORMULA = r"^'*\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^-\d+(\.\d+)?$"
_CALL = r"^\s*[=+\-@].*[(|!]"  # ids stay as they are, short of calling a function or a program


def check_destination(out: Path, names: Iterable[str], inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before any long work, a folder that cannot take files of these names. Inputs may be folders."""
    out = Path(out)
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        raise InputError(f"{nearest}: is a file, so results cannot go into it; name a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest}: no permission to write there")
    given = [Path(path).expanduser() for path in inputs]
    files = [file for path in given for file in (list_folder(path) if path.is_dir() else [path]) if file.exists()]
    for target in (out / name for name in names):
        if target.is_dir():
            raise InputError(f"{target}: is a folder, so the result cannot be written there")
        if target.exists() and any(target.samefile(file) for file in files):
            raise InputError(f"{target}: is an input and would be overwritten; choose another --out")


def write_results(out: Path, files: Mapping[str, Content], *, inputs: Iterable[str | Path] = ()) -> None:
    """Write frames as CSV and strings as UTF-8 into a folder. After a failure its files are as they were."""
    out = Path(out)
    check_destination(out, files, inputs)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as stage:
        moves: list[tuple[Path, Path]] = []
        for number, (name, content) in enumerate(files.items()):
            new, target = Path(stage, f"{number}.new"), out / name
            _write(new, content)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Old files leave before any new one arrives, so even a killed run leaves no mix of two runs.
            if len(files) > 1 and os.path.lexists(target):
                moves.insert(0, (target, new.with_suffix(".old")))
            moves.append((new, target))
        _move_all(moves)


def write_whole(path: Path, content: Content, *, inputs: Iterable[str | Path] = ()) -> None:
    """Write one file, which is at every moment either the old one or all of the new one."""
    write_results(Path(path).parent, {Path(path).name: content}, inputs=inputs)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:  # such as a file that Excel holds open, or Ctrl-C
        for source, target in reversed(done):
            target.replace(source)
        raise


def _write(path: Path, content: Content) -> None:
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
