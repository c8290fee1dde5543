"""What is known beyond the posts: entities, their names and relations, synonyms, and who follows whom."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.posts.cells import as_text
from helpers.posts.delimited import ESCAPED, read_delimited
from helpers.posts.files import as_utf8, read_bytes
from helpers.posts.output import write_results
from helpers.posts.table import ReadOptions, Table, concatenate

COLUMNS = {
    "entities": ("id", "name", "type", "description"),
    "aliases": ("id", "alias"),
    "relations": ("head", "relation", "tail"),
    "synonyms": ("group", "word"),
    "follows": ("user", "follows"),
}
_OPTIONAL = {"type": "other", "description": "", "relation": "related to"}  # with the value of an empty cell
_ENTITY_IDS = ("id", "head", "tail")
_VERSION_FILE, _VERSION = "version.txt", "1"

log = logging.getLogger(__name__)


def _empty(table: str) -> pd.DataFrame:
    return pd.DataFrame(columns=list(COLUMNS[table]), dtype="str")


@dataclass(frozen=True, eq=False, repr=False)
class KnowledgeBase:
    """Five tables of text with the columns in COLUMNS. Any may be empty, and no cell is missing.

    `aliases` holds an entity's other names, and several entities may share a name or an alias. `head` and `tail`
    are entity ids. Words with the same `group` are synonyms. `user` follows the user in `follows`.
    """

    name: str
    entities: pd.DataFrame = field(default_factory=lambda: _empty("entities"))
    aliases: pd.DataFrame = field(default_factory=lambda: _empty("aliases"))
    relations: pd.DataFrame = field(default_factory=lambda: _empty("relations"))
    synonyms: pd.DataFrame = field(default_factory=lambda: _empty("synonyms"))
    follows: pd.DataFrame = field(default_factory=lambda: _empty("follows"))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table: getattr(self, table) for table in COLUMNS}

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(rows):,} {table}" for table, rows in self.tables.items())
        return f"KnowledgeBase({self.name!r}: {counts})"

    def write(self, folder: str | Path) -> None:
        """Save the tables as CSV files that `read_knowledge` reads back."""
        files = {f"{table}.csv": rows for table, rows in self.tables.items()}
        write_results(Path(folder).expanduser(), {**files, _VERSION_FILE: f"{_VERSION}\n"}, command="knowledge")


def read_knowledge(folder: str | Path) -> KnowledgeBase:
    """The knowledge base in a folder of CSV files named after the tables, each optional. See docs/data.md."""
    folder = Path(folder).expanduser()
    found = {file.stem.lower(): file for file in folder.glob("*") if file.suffix.lower() == ".csv"}
    expected = ", ".join(f"{table}.csv" for table in COLUMNS)
    if not found.keys() & COLUMNS.keys():
        raise InputError(f"{folder}: a knowledge base is a folder with at least one of {expected}")
    if (stamp := folder / _VERSION_FILE).is_file() and stamp.read_bytes().strip() != _VERSION.encode():
        raise InputError(f"{stamp}: this release reads knowledge tables of version {_VERSION} only")
    for name in sorted(found.keys() - COLUMNS.keys()):
        log.info("%s is not read, as it is none of %s", found[name], expected)

    tables = {table: _empty(table) for table in COLUMNS}
    for table in COLUMNS:  # entities come first, since the others refer to them
        if table in found:
            tables[table] = _read_table(found[table], table, tables["entities"]["id"])
    return KnowledgeBase(folder.resolve().name, **tables)


def _read_table(file: Path, table: str, entity_ids: pd.Series) -> pd.DataFrame:
    wanted = COLUMNS[table]
    parts = list(read_delimited(str(file), as_utf8(read_bytes(file))[0], ReadOptions(), [[name] for name in wanted]))
    if not parts:
        return _empty(table)
    for column in wanted:
        if len([name for name in parts[0].columns if name.lower().partition(" (column ")[0] == column]) > 1:
            raise InputError(f"{file}: two columns are called {column!r}; rename one")
        if not parts[0].present([column]) and column not in _OPTIONAL:
            raise InputError(f"{file}: the header has no column {column!r}; expected {', '.join(wanted)}")
    for part in parts:
        if part.shape.skip:
            ((line, _),) = part.locate(np.array([0]))
            raise InputError(f"{file}, line {line}: a stray quote or too many cells; put text with a comma in quotes")
    source = concatenate(parts)
    rows = _clean(source, table)

    def refuse(faulty: pd.Series, column: str, cause: str) -> None:
        if faulty.any():
            ((line, _),) = source.locate(np.array([faulty.idxmax()]))
            raise InputError(
                f"{file}, line {line}: the column {column!r} {cause.format(rows[column][faulty.idxmax()])}"
            )

    for column in COLUMNS[table]:
        if column not in _OPTIONAL:
            refuse(rows[column] == "", column, "is empty")
        if column in _ENTITY_IDS and table == "entities":
            refuse(rows[column].duplicated(), column, "has {!r} a second time")
        elif column in _ENTITY_IDS:
            refuse(~rows[column].isin(entity_ids), column, "has {!r}, which is no id in entities.csv")
    return rows.reset_index(drop=True)


def _clean(source: Table, table: str) -> pd.DataFrame:
    """The distinct rows that are not blank, indexed by their position in the file."""
    given = {column: source.columns[name] for column in COLUMNS[table] for name in source.present([column])[:1]}
    rows = pd.DataFrame({column: as_text(cells).to_pandas() for column, cells in given.items()}, dtype="str")
    rows = rows.reindex(columns=list(COLUMNS[table]), fill_value="").astype("str")
    for column in rows:
        cells = rows[column].str.replace("\N{NO-BREAK SPACE}", " ").str.strip()
        rows[column] = cells.str.replace(ESCAPED, r"\1", regex=True)
        if table == "follows":
            rows[column] = rows[column].str.removeprefix("@")
    rows = rows[(rows != "").any(axis=1)]
    return rows.replace({column: {"": value} for column, value in _OPTIONAL.items()}).drop_duplicates()
