"""eventbook: events, stories and trending keywords from social media posts."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that `import helpers` and `eventbook --help` load no numerical library.
_PUBLIC = {
    "EventDetector": "helpers.events.detector",
    "InputError": "helpers.core.errors",
    "StreamDetector": "helpers.stream.detector",
    "TrendDetector": "helpers.heartbeat.detector",
    "fit_model": "helpers.events.fitting",
    "read_posts": "helpers.posts",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return __all__
