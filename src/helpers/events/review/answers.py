"""The answers on a sheet, as its judge returns it from any spreadsheet program."""

import re
from pathlib import Path
from typing import TypeAlias
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError

from helpers.core.errors import InputError

PAIR, ANSWER = "pair", "same"
YES, NO, UNSURE = "yes", "no", "unsure"
MEANINGS = {
    **dict.fromkeys([YES, "y", "1", "1.0", "true"], 1.0),
    **dict.fromkeys([NO, "n", "0", "0.0", "false"], 0.0),
    **dict.fromkeys([UNSURE, "?", ""], float("nan")),
}
Judged: TypeAlias = str | Path | pd.DataFrame  # a sheet with its answers


def read_answers(sheet: Judged) -> pd.Series:
    """1, 0 or NaN for each pair, by its code. Rows may have been sorted or deleted, and columns added."""
    name, table = ("the sheet", sheet) if isinstance(sheet, pd.DataFrame) else (sheet, _read_columns(Path(sheet)))
    table = table.rename(columns=lambda column: str(column).strip().lower())
    table = table.loc[:, ~table.columns.duplicated()]
    if PAIR not in table or ANSWER not in table:
        raise InputError(f"{name}: has no columns {PAIR!r} and {ANSWER!r}, so it is no sheet of `eventbook sample`")
    pairs, given = (table[column].astype("str").fillna("").str.strip() for column in (PAIR, ANSWER))
    faults = {
        f"write {YES}, {NO} or {UNSURE}": ~given.str.lower().isin(MEANINGS),
        "it has an answer but no pair": (pairs == "") & (given != ""),
        "its pair is on the sheet twice": (pairs != "") & pairs.duplicated(),
    }
    for cause, rows in faults.items():
        if rows.any():
            raise InputError(f"{name}, row {rows.argmax() + 2}, answer {given[rows].iloc[0]!r}: {cause}")
    return given.str.lower().map(MEANINGS).astype(float).set_axis(pairs).drop("", errors="ignore")


def _read_columns(path: Path) -> pd.DataFrame:
    """Codes and answers are ASCII, so it does not matter what became of the texts' encoding."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    try:
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            return pd.read_excel(path, dtype="str", keep_default_na=False, engine="calamine")
        with path.open("rb") as file:
            separator = re.search(rb"[,;\t]|$", file.readline())[0].decode() or ","  # type: ignore[index]
        return pd.read_csv(
            path, sep=separator, dtype="str", keep_default_na=False, index_col=False, encoding_errors="replace"
        )
    except (ValueError, CalamineError, BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as a sheet ({str(error).strip()})") from error
