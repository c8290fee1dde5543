"""Writing results: all files or none, and never over an input, another command's result or a user's work."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from helpers.core.errors import InputError
from helpers.core.hashes import file_digest
from helpers.core.signals import termination_postponed
from helpers.posts.content import Content, write_content
from helpers.posts.files import list_folder
from helpers.posts.manifest import MANIFEST, Written, manifest_text, read_manifest
from helpers.posts.unlisted import unlisted_result

Inputs = Iterable[str | Path]


def check_destination(
    out: Path, names: Iterable[str], inputs: Inputs = (), *, command: str, unguarded: Collection[str] = ()
) -> None:
    """Refuse, before any long work, what `write_results` would refuse for files of these names."""
    _check_replaceable(Path(out), _targets(Path(out), names, inputs, unguarded), command)


def write_results(
    out: Path,
    files: Mapping[str, Content],
    *,
    command: str,
    inputs: Inputs = (),
    unguarded: Collection[str] = (),
    alone: bool = True,
) -> None:
    """Write files into a folder. After a failure the folder's files are as they were.

    Parameters
    ----------
    out : Path
        The folder, which is made if it is new.
    files : mapping of file name to DataFrame, str or bytes
    command : str
        Who writes, like "detect". A file is replaced only if the same command wrote it and nobody has edited it.
    inputs : paths of files or folders
        These are never replaced.
    unguarded : file names
        Files that users may edit, and whose content the caller has taken over. They are replaced without a check,
        and never removed.
    alone : bool, default True
        Whether the command's earlier files of other names are removed, unless they were edited.
    """
    out, inputs = Path(out), list(inputs)
    targets = _targets(out, files, inputs, unguarded)
    with _staging(out) as stage:
        for name, content in files.items():
            write_content(stage / name, content)
        digests = {name: None if name in unguarded else file_digest(stage / name) for name in files}
        _check_replaceable(out, [path for path in targets if _content_of(path) != digests[path.name]], command)
        listed = read_manifest(out)
        others = [out / name for name in listed if alone and name not in files]
        stale = [
            path.name
            for path in others
            if listed[path.name] == Written(command, file_digest(path)) and not _is_input(path, inputs)
        ]
        kept = {name: written for name, written in listed.items() if name not in stale}
        new = {name: Written(command, digest) for name, digest in digests.items()}
        write_content(stage / MANIFEST, manifest_text(kept | new))
        _swap(out, stage, [MANIFEST, *files], stale)


def write_result(path: Path, content: Content, *, command: str, inputs: Inputs = ()) -> None:
    """As `write_results`, for a result that is one file, like a model. A folder may hold many of these."""
    write_results(Path(path).parent, {Path(path).name: content}, command=command, inputs=inputs, alone=False)


def write_whole(path: Path, content: Content) -> None:
    """Write a file of eventbook's own, like a cache's. It is at every moment the old one or all of the new one."""
    path = Path(path)
    with _staging(path.parent) as stage:
        write_content(stage / path.name, content)
        (stage / path.name).replace(path)


def _targets(out: Path, names: Iterable[str], inputs: Inputs, unguarded: Collection[str]) -> list[Path]:
    """The guarded files that would be replaced. Raises if the folder cannot take them, or one of them is an input."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        raise InputError(f"{nearest}: is a file, so results cannot go into it; name a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest}: no permission to write there")
    present, inputs = [out / name for name in names if os.path.lexists(out / name)], list(inputs)
    for target in present:
        if target.is_dir():
            raise InputError(f"{target}: is a folder, so the result cannot be written there")
        if target.name not in unguarded and _is_input(target, inputs):
            raise InputError(f"{target}: is an input and would be overwritten; choose another --out")
    return [target for target in present if target.name not in unguarded]


def _is_input(target: Path, inputs: Inputs) -> bool:
    given = [Path(path).expanduser() for path in inputs]
    files = (file for path in given for file in (list_folder(path) if path.is_dir() else [path]))
    return target.exists() and any(file.exists() and target.samefile(file) for file in files)


def _content_of(path: Path) -> str:
    """The SHA-256 of a plain file. A pipe, a device or a broken link has none."""
    return file_digest(path) if path.is_file() else ""


def _check_replaceable(out: Path, targets: list[Path], command: str) -> None:
    listed = read_manifest(out)
    for target in targets:
        written = listed.get(target.name) or (unlisted_result(target) if target.is_file() else None)
        if written is None:
            cause = "eventbook has no record of writing it"
        elif written.command != command:
            cause = f"it is a result of `{written.command}`"
        elif written.sha256 != _content_of(target):
            cause = "it has been edited since eventbook wrote it"
        else:
            continue
        raise InputError(
            f"{target}: `{command}` will not replace this file, as {cause}; choose another --out, or move the file away"
        )


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, from which files can be moved into place at once."""
    folder.mkdir(parents=True, exist_ok=True)
    with termination_postponed(), tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as stage:
        yield Path(stage)


def _swap(out: Path, stage: Path, names: list[str], stale: list[str]) -> None:
    """Move the staged files into place, and the `stale` ones away.

    Old files leave before any new one arrives, so even a killed run leaves no mix of two runs. The first name is the
    last to leave and the first to arrive.
    """
    retired = Path(tempfile.mkdtemp(dir=stage))
    moves = [(out / name, retired / name) for name in [*stale, *reversed(names)] if os.path.lexists(out / name)]
    moves += [(stage / name, out / name) for name in names]
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:  # such as a file that Excel holds open, or Ctrl-C
        for source, target in reversed(done):
            target.replace(source)
        raise
