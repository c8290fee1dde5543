"""The manifest: a hidden file that says which command wrote each result of a folder, and with what content."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from helpers.core.errors import InputError

MANIFEST = ".eventbook.json"
FORMAT = 1


class Written(NamedTuple):
    """How a file came to be. `sha256` is None for one whose content the manifest does not vouch for."""

    command: str
    sha256: str | None


def read_manifest(folder: Path) -> dict[str, Written]:
    """The folder's results by file name. Files that have been deleted are left out."""
    path = folder / MANIFEST
    if not path.is_file():
        return {}
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields["eventbook_manifest"]) != FORMAT:
            raise InputError(f"it has format {version!r}, and this version of eventbook reads format {FORMAT}")
        listed = {name: Written(**written) for name, written in fields["files"].items()}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a list of results as eventbook writes it ({error}); delete it") from error
    return {file.name: listed[file.name] for file in folder.iterdir() if file.name in listed and file.is_file()}


def manifest_text(files: Mapping[str, Written]) -> str:
    """The manifest's content. It holds no time and no path, so that the same run gives the same bytes."""
    listed = {name: written._asdict() for name, written in sorted(files.items())}
    return json.dumps({"eventbook_manifest": FORMAT, "files": listed}, indent=1) + "\n"
