"""The hash by which a file's content is recognised."""

import hashlib
from pathlib import Path


def file_digest(path: Path) -> str:
    """The file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
