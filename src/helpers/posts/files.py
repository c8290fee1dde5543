"""Paths -> the files that may hold posts, and their bytes in UTF-8."""

import codecs
import glob
import mmap
import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pyarrow as pa

from helpers.core.errors import InputError
from helpers.posts.manifest import read_manifest

Bytes = bytes | mmap.mmap

IN_MEMORY = 64_000_000  # larger files are mapped, so that the system can page them out
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (
    *UNICODE,
    *(f"cp125{n}" for n in range(9)),
    "cp874",
    "cp932",
    "cp949",
    "gb18030",
    "big5hkscs",
    "euc_jis_2004",
)
WEAK_FIT = 0.05  # chardet is this sure, or more, of one sentence in its language
_FOREIGN_LINE = re.compile(rb"^[^\n\x80-\xff]*+[\x80-\xff].*+", re.MULTILINE)
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX)")
_DATA_FILE = re.compile(
    r"\.(csv|tsv|tab|txt|json|jsonl|ndjson|xlsx|xlsm|xlsb|xls|ods|parquet|pq|xml|rss|atom|zip|tar|tgz|gz|bz2|xz|zst)$"
    r"|(^|/)(note-)?tweets?(-part\d+)?\.js$",
    re.IGNORECASE,
)
# Where a folder holds the first files, they and the second are eventbook's results rather than the user's posts.
RESULTS = (
    ({"report.html", "events.csv", "stories.csv"}, {"posts.csv", "links.csv", "skipped.csv"}),
    ({"report.html", "merged.csv", "slices.csv"}, {"keywords.csv", "heartbeat.csv"}),
    ({"report.html", "keywords.csv", "heartbeat.csv"}, {"moments.csv", "skipped.csv"}),
)


def list_files(sources: Iterable[str | os.PathLike[str]] | str | os.PathLike[str]) -> dict[Path, bool]:
    """Each file that paths, folders and patterns name, and whether it was only found in a folder."""
    files: dict[str, tuple[Path, bool]] = {}
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"posts are read from paths or a DataFrame, not from {type(source).__name__} values")
        given = Path(source).expanduser()
        matched = [] if os.path.lexists(given) else sorted(map(Path, glob.glob(str(given), recursive=True)))  # noqa: PTH207
        for path in matched or [given]:
            if not (found := list_folder(path) if path.is_dir() else [path]) and not matched:
                raise InputError(f"{path}: the folder holds no CSV, JSON, Excel, Parquet or RSS file of posts")
            if path.name == "tweets.js":  # an X archive keeps the ends of long posts in a file beside it
                found = [*path.parent.glob("note-tweet.js"), path]
            files |= {os.path.realpath(file): (file, file != path) for file in found}
    return dict(files.values())


def list_folder(folder: Path) -> list[Path]:
    """The files in and below a folder that may hold posts, in order of name."""

    def fail(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _HIDDEN.match(name)]
        ours = {name for marks, others in RESULTS if marks <= set(names) for name in marks | others}
        ours |= set(read_manifest(Path(parent)))
        found += [Path(parent, name) for name in names if name not in ours and may_hold_posts(name)]
    return sorted(found)


def may_hold_posts(path: str) -> bool:
    return bool(_DATA_FILE.search(path)) and not _HIDDEN.search(path)


def read_bytes(path: Path) -> Bytes:
    try:
        with path.open("rb") as file:
            large = path.stat().st_size > IN_MEMORY
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if large else file.read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def as_utf8(data: Bytes, encoding: str | None = None) -> tuple[Bytes, str]:
    """The bytes in UTF-8, and the encoding that they had, which is detected unless given."""
    wide = data[:8].count(0) >= 2 or data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if not encoding and not wide and _is_utf8(data):
        return data, "utf-8"
    if not encoding:
        import chardet

        # The evidence is in the lines that are not ASCII, which in a long export may be few and late.
        sample = data[:4096] if wide else b"\n".join(line[0] for line in islice(_FOREIGN_LINE.finditer(data), 1000))
        sound = sample.decode(errors="ignore").encode()
        if len(sample) - len(sound) < len(re.sub(rb"[\0-\x7f]", b"", sample)) / 4 and not wide:
            sample = sound  # a few characters cut in half must not garble all others
        fits = chardet.detect_all(sample, include_encodings=ENCODINGS, ignore_threshold=True)
        western = max((fit["confidence"] for fit in fits if fit["encoding"] == "Windows-1252"), default=0)
        # A few accents fit many encodings about as badly, and then the commonest is the best guess.
        encoding = "cp1252" if fits[0]["confidence"] < min(2 * western, WEAK_FIT) else fits[0]["encoding"] or "utf-8"
    return str(data, encoding, errors="replace").encode(errors="replace"), encoding.lower()


def _is_utf8(data: Bytes) -> bool:
    """Arrow tells in place, at gigabytes a second."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
