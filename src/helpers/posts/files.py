"""Paths -> the bytes of each file that may hold posts: folders listed, archives unpacked, text made UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
import mmap
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
from backports import zstd

from helpers.core.errors import InputError

Bytes = bytes | mmap.mmap

UNPACKED_BYTES, UNPACKED_RATIO = 500_000_000, 100  # a file may unpack to the larger of this size and this multiple
ARCHIVE_DEPTH = 3
IN_MEMORY = 64_000_000  # larger files are mapped, so that the system can page them out

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "gb18030", "cp932")
_FOREIGN_LINE = re.compile(rb"^[^\n\x80-\xff]*+[\x80-\xff].*+", re.MULTILINE)
_FOREIGN_RUN = re.compile(rb"[\x80-\xff]+")
PACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    # Reddit's dumps are packed with a window of 2 GB.
    b"\x28\xb5\x2f\xfd": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
DAMAGE = (EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error, zstd.ZstdError)
DATA_FILE = re.compile(
    r".*\.(csv|tsv|tab|txt|json|jsonl|ndjson|xlsx|xlsm|xlsb|xls|ods|parquet|pq|zip|gz|bz2|xz|zst)"
    r"|tweets?(-part\d+)?\.js",
    re.IGNORECASE,
)
# Where a folder holds the first files, they and the second are eventbook's results rather than the user's posts.
RESULTS = (
    ({"report.html", "events.csv", "stories.csv"}, {"posts.csv", "links.csv", "skipped.csv"}),
    ({"report.html", "merged.csv", "slices.csv"}, {"keywords.csv", "heartbeat.csv"}),
    ({"report.html", "keywords.csv", "heartbeat.csv"}, {"moments.csv", "skipped.csv"}),
)


def list_folder(folder: Path) -> list[Path]:
    """The files in and below a folder that may hold posts, in order of name."""

    def fail(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _hidden(name)]
        ours = {name for marks, others in RESULTS if marks <= set(names) for name in marks | others}
        found += [Path(parent, name) for name in names if name not in ours and _wanted(name)]
    return sorted(found)


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def _wanted(path: str) -> bool:
    member = PurePosixPath(path)
    return bool(DATA_FILE.fullmatch(member.name)) and not any(map(_hidden, member.parts))


def read_bytes(path: Path) -> Bytes:
    try:
        with path.open("rb") as file:
            large = path.stat().st_size > IN_MEMORY
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if large else file.read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def stream(data: Bytes) -> Any:
    """A file object over bytes, without a copy."""
    return io.BytesIO(data) if isinstance(data, bytes) else pa.BufferReader(pa.py_buffer(data))


@dataclass
class Member:
    name: str
    data: Bytes
    optional: bool  # one of several in an archive
    workbook: bool = False


class Unpacker:
    """Opens the archives within one file, holding them together to the limit on unpacked size."""

    def __init__(self, packed_size: int) -> None:
        self.limit = self.left = max(UNPACKED_BYTES, UNPACKED_RATIO * packed_size)

    def members(self, name: str, data: Bytes, *, optional: bool = False, depth: int = 0) -> Iterator[Member]:
        start = data[:8]
        opener = next((opener for magic, opener in PACKERS.items() if start.startswith(magic)), None)
        if not opener and not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield Member(name, data, optional, workbook=start.startswith(b"\xd0\xcf\x11\xe0"))
            return
        if depth == ARCHIVE_DEPTH:
            raise InputError(f"{name}: archives lie more than {ARCHIVE_DEPTH} deep within each other; unpack it first")
        try:
            if opener:
                yield from self.members(
                    name, self._drain(name, opener(stream(data))), optional=optional, depth=depth + 1
                )
            else:
                yield from self._zip(name, data, optional, depth + 1)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{name}: the archive is damaged, cut off or locked ({error})") from None

    def _zip(self, name: str, data: Bytes, optional: bool, depth: int) -> Iterator[Member]:
        archive = zipfile.ZipFile(stream(data))
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
        workbook = any(entry.filename.startswith(("xl/workbook.", "META-INF/manifest.xml")) for entry in files)
        if not workbook and len(files) > 1:
            files = [entry for entry in files if _wanted(entry.filename)]
        self._check(name, sum(entry.file_size for entry in files))
        if workbook:
            yield Member(name, data, optional, workbook=True)
            return
        for entry in sorted(files, key=lambda entry: entry.filename):
            inner, content = f"{name}/{entry.filename}", self._drain(name, archive.open(entry))
            yield from self.members(inner, content, optional=optional or len(files) > 1, depth=depth)

    def _check(self, name: str, size: int) -> None:
        if size > self.left:
            raise InputError(f"{name}: unpacks to more than the limit of {self.limit // 10**6:,} MB; unpack it first")

    def _drain(self, name: str, source: Any) -> Bytes:
        def read() -> bytes:
            block: bytes = source.read(IN_MEMORY)
            self._check(name, len(block))
            self.left -= len(block)
            return block

        block = read()
        if len(block) < IN_MEMORY:
            return block
        with tempfile.TemporaryFile() as spill:
            while block:
                spill.write(block)
                block = read()
            spill.flush()
            return mmap.mmap(spill.fileno(), 0, access=mmap.ACCESS_READ)


def as_utf8(data: Bytes) -> tuple[Bytes, str]:
    """The bytes in UTF-8, and the encoding that they had."""
    wide = data[:8].count(0) >= 2 or data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if not wide and _is_utf8(data):
        return data, "utf-8"
    import chardet

    # The evidence is in the lines that are not ASCII, which in a long export may be few and late.
    sample = data[:4096] if wide else b"\n".join(line[0] for line in islice(_FOREIGN_LINE.finditer(data), 1000))
    sound = [_is_utf8(run) for run in _FOREIGN_RUN.findall(sample)[:5000]]
    if not wide and sum(sound) > 0.75 * len(sound):  # a few characters cut in half must not garble all others
        sample = sample.decode(errors="ignore").encode()
    encoding = chardet.detect(sample, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    return str(data, encoding, errors="replace").encode(), encoding.lower()


def _is_utf8(data: Bytes) -> bool:
    """Arrow tells in place, at gigabytes a second."""
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
