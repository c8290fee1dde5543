"""Where eventbook keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder of downloads, built tables and vectors: EVENTBOOK_CACHE, or the system's cache folder."""
    return Path(os.environ.get("EVENTBOOK_CACHE") or user_cache_path("eventbook")).expanduser()
