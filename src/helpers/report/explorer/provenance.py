"""What a page says of where its result came from. It gets passed on, so it names files without their folders."""

import os
import platform
import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.events.result import Detection
    from helpers.heartbeat.result import Trends

_MOST_FILES, _MOST_CAUSES, _MOST_NOTES = 200, 12, 12


def provenance(
    result: "Detection | Trends", files: dict[str, str], notes: Iterable[str], hide: Callable[[str], str] | None
) -> dict[str, Any]:
    """The template's notes, selection, settings, files and skipped rows. `hide` replaces the names in a text."""
    skipped = result.skipped
    examples = skipped.drop_duplicates("cause").set_index("cause")
    paths = list(dict.fromkeys([*files, *examples["file"]]))
    # A file is often named after the account that it was collected from.
    names = {path: f"file {number}" if hide else PurePath(path).name for number, path in enumerate(paths, 1)}
    folders = {str(PurePath(path).parent) for path in paths if PurePath(path).parent.name}
    short = {folder: "the folder" for folder in folders if os.sep in folder}
    short |= {folder + os.sep: "" for folder in folders} | {path: name for path, name in names.items() if path}
    choices = "|".join(map(re.escape, sorted(short, key=len, reverse=True))) or "(?!)"
    known = re.compile(rf"(?<!\w)(?:{choices})(?:(?<=[/\\])|(?!\w))")  # a whole path, or a folder before a name

    def public(text: object) -> str:
        plain = known.sub(lambda path: short[path[0]], str(text)).encode(errors="replace").decode()
        return hide(plain) if hide else plain

    def setting(value: object) -> str:
        path = PurePath(str(value))
        return public(path.name if isinstance(value, PurePath) or path.is_absolute() else value)

    notes = [note for note in notes if not (hide and known.search(note))]  # they may name the files in an archive
    more_notes = [f"{len(notes) - _MOST_NOTES:,} more notes are not shown."] if len(notes) > _MOST_NOTES else []
    return {
        "notes": [*map(public, notes[-_MOST_NOTES:]), *more_notes],
        "selection": public(result.selection),
        "settings": {name: setting(value) for name, value in result.settings.items()},
        "files": [(public(path), digest) for path, digest in list(files.items())[:_MOST_FILES]],
        "more_files": max(len(files) - _MOST_FILES, 0),
        "skipped_rows": len(skipped),
        "skipped": [
            (public(cause), public(examples.at[cause, "file"]), examples.at[cause, "line"], rows)
            for cause, rows in skipped["cause"].value_counts().head(_MOST_CAUSES).items()
        ],
    }


@cache
def versions(*libraries: str) -> str:
    return ", ".join([f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in libraries)])
