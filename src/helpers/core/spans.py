"""Spans of time as users type them: 10s, 30min, 7d."""

import re
from datetime import timedelta

from helpers.core.errors import InputError

Span = str | timedelta

_UNITS = {"d": 86400, "h": 3600, "min": 60, "s": 1}
_SPAN = re.compile(r"\s*(\d{1,9}(?:\.\d+)?)\s*(d|h|min|s)\s*", re.IGNORECASE)


def span_seconds(span: Span) -> float:
    """Length of a positive span.

    >>> span_seconds("30min")
    1800.0
    """
    if isinstance(span, timedelta):
        seconds = span.total_seconds()
    elif match := _SPAN.fullmatch(str(span)):
        seconds = float(match[1]) * _UNITS[match[2].lower()]
    else:
        raise InputError(f"{span!r} is not a span of time: write it like 10s, 30min, 2h or 7d")
    if seconds <= 0:
        raise InputError(f"the span {span!r} must be longer than zero")
    return seconds


def format_span(seconds: float) -> str:
    """The span in the largest unit that divides it.

    >>> format_span(1800)
    '30min'
    """
    unit = next((unit for unit, size in _UNITS.items() if seconds % size == 0), "s")
    return f"{seconds / _UNITS[unit]:g}{unit}"
