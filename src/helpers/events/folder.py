"""The folder of a detection's results, and the rule that the edits in it are never lost."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from helpers.core.errors import InputError
from helpers.events.continuity.previous import read_saved_edits
from helpers.events.edits.record import EDITS_FILE, Edit, Edits
from helpers.posts.content import Content
from helpers.posts.output import check_destination, write_results

FILES = ("posts.csv", "events.csv", "stories.csv", "links.csv", "skipped.csv", "report.html")
COMMAND = "detect"


def check_destination_folder(out: Path, names: Iterable[str], inputs: Iterable[str | Path]) -> None:
    """Refuse, before any long work, a folder that files of these names could not be written into."""
    check_destination(out, names, inputs, command=COMMAND, unguarded=[EDITS_FILE])


def write_folder(
    out: Path, contents: Mapping[str, Content], inputs: Iterable[str | Path], edits: Collection[Edit]
) -> None:
    """Write all of the contents or none. `edits` are those that the result holds, or that its user has undone."""
    check_edits_kept(out, edits)
    if (out / EDITS_FILE).exists():
        contents = {EDITS_FILE: Edits().text(), **contents}
    write_results(out, contents, command=COMMAND, inputs=inputs, unguarded=[EDITS_FILE])


def check_edits_kept(out: Path, edits: Collection[Edit]) -> None:
    """Refuse a folder that holds any other edit than these."""
    if lacking := set(read_saved_edits(out)).difference(edits):
        raise InputError(
            f"{out / EDITS_FILE}: {len(lacking)} of its edits would be lost. Take them over with --previous {out}"
            " (in Python, `continue_from`), or choose another --out, or move the file away"
        )
