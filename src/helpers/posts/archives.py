"""A file's bytes -> the files within it, unpacked under limits that keep the cost in step with its size on disk."""

import bz2
import gzip
import io
import lzma
import mmap
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from backports import zstd

from helpers.core.errors import InputError
from helpers.posts.files import IN_MEMORY, Bytes, may_hold_posts
from helpers.posts.table import Table

# What a file may hold once unpacked: the larger of a fixed amount, and so much for each of its bytes on disk.
LIMITS = {"bytes": (500_000_000, 100), "values": (10_000_000, 20), "rows": (1_000_000, 1)}
ROWS_A_FILE = 50  # what each file in an archive counts for
ARCHIVE_DEPTH = 3
PACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    # Reddit's dumps are packed with a window of 2 GB.
    b"\x28\xb5\x2f\xfd": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_LIBRARY_ERRORS = (lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, zstd.ZstdError)
DAMAGE = (EOFError, OSError, RuntimeError, ValueError, *_LIBRARY_ERRORS)
_VALUE_SIGNS = b",;\t|\n<[{"  # each starts a cell, a row, an element or a container


class Budget:
    """What is left of the limits on one file."""

    def __init__(self, file: str, size: int) -> None:
        self.file = file
        self.limits = {unit: max(least, ratio * size) for unit, (least, ratio) in LIMITS.items()}
        self.left = dict(self.limits)

    def spend(self, unit: str, amount: int) -> None:
        self.left[unit] -= amount
        if self.left[unit] < 0:
            raise InputError(
                f"{self.file}: unpacks to more than the limit of {self.limits[unit]:,} {unit} for a file of its size; "
                "if it is sound, unpack it or save it as CSV first"
            )

    def spend_rows(self, table: Table) -> Table:
        self.spend("rows", len(table))
        return table

    def drain(self, source: Any) -> Bytes:
        """All that a file object gives, in memory or, if that is much, in a temporary file."""
        with tempfile.SpooledTemporaryFile(IN_MEMORY) as spill:
            while block := source.read(1 << 22):
                self.spend("bytes", len(block))
                if self.limits["bytes"] - self.left["bytes"] > self.limits["values"]:  # fewer bytes hold fewer values
                    self.spend("values", len(block) - len(block.translate(None, _VALUE_SIGNS)))
                spill.write(block)
            size = spill.tell()
            spill.seek(0)
            return spill.read() if size <= IN_MEMORY else mmap.mmap(spill.fileno(), 0, access=mmap.ACCESS_READ)


def as_file(data: Bytes) -> Any:
    """A file object over bytes, without a copy."""
    return io.BytesIO(data) if isinstance(data, bytes) else pa.BufferReader(pa.py_buffer(data))


def is_workbook(data: Bytes) -> bool:
    names = zipfile.ZipFile(as_file(data)).namelist() if data[:4] == b"PK\x03\x04" else []
    return data[:4] == b"\xd0\xcf\x11\xe0" or any(
        n.startswith(("xl/workbook.", "META-INF/manifest.xml")) for n in names
    )


def unpack(name: str, data: Bytes, budget: Budget, depth: int = 0) -> Iterator[tuple[str, Bytes, bool]]:
    """The name and bytes of each file within, and whether it is one of several."""
    try:
        if (members := _members(name, data)) is None:
            yield name, data, False
            return
        if depth == ARCHIVE_DEPTH:
            raise InputError(f"{name}: archives lie more than {ARCHIVE_DEPTH} deep within each other; unpack it first")
        wanted = [member for member in sorted(members) if len(members) == 1 or may_hold_posts(member[len(name) :])]
        budget.spend("rows", ROWS_A_FILE * len(wanted))
        for member in wanted:
            for inner, content, several in unpack(member, budget.drain(members[member]()), budget, depth + 1):
                yield inner, content, several or len(wanted) > 1
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"{name}: the archive is damaged, cut off or locked ({error})") from None


def _members(name: str, data: Bytes) -> dict[str, Callable[[], Any]] | None:
    """How to open each file of an archive; None if this is none."""
    for magic, opener in PACKERS.items():
        if data[: len(magic)] == magic:
            return {name: partial(opener, as_file(data))}
    if data[:4] in (b"PK\x03\x04", b"PK\x05\x06") and not is_workbook(data):
        archive = zipfile.ZipFile(as_file(data))
        return {f"{name}/{e.filename}": partial(archive.open, e) for e in archive.infolist() if not e.is_dir()}
    if data[257:263] in (b"ustar\0", b"ustar "):
        tar = tarfile.TarFile(fileobj=as_file(data))
        return {f"{name}/{e.name.removeprefix('./')}": partial(tar.extractfile, e) for e in tar if e.isfile()}
    return None
