"""What is known beyond the posts: entities, their names and relations, synonyms, and who follows whom."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from helpers.errors import InputError

COLUMNS = {
    "entities": ("id", "name", "type", "description"),
    "aliases": ("id", "alias"),
    "relations": ("head", "relation", "tail"),
    "synonyms": ("group", "word"),
    "follows": ("user", "follows"),
}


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
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for table, rows in self.tables.items():
            rows.to_csv(folder / f"{table}.csv", index=False)


def read_knowledge(folder: str | Path) -> KnowledgeBase:
    """The knowledge base in a folder of CSV files named after the tables, each optional."""
    folder = Path(folder)
    files = {table: file for table in COLUMNS if (file := folder / f"{table}.csv").is_file()}
    if not files:
        raise InputError(f"{folder}: expected a folder with at least one of {', '.join(f'{t}.csv' for t in COLUMNS)}")
    return KnowledgeBase(
        folder.resolve().name, **{t: pd.read_csv(file, dtype="str", keep_default_na=False) for t, file in files.items()}
    )
