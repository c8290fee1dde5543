"""From what a user names to the live source."""

import sys
from collections.abc import Mapping
from typing import IO, Any

from helpers.core.errors import InputError
from helpers.stream.sources.kafka import Kafka
from helpers.stream.sources.pipe import Pipe
from helpers.stream.sources.source import LiveSource


def open_source(source: str | IO[Any], options: Mapping[str, Any], *, to_end: bool) -> LiveSource:
    """Nothing is connected to yet. `options` are those of reading."""
    if not isinstance(source, str) or source == "-":
        return Pipe(sys.stdin if isinstance(source, str) else source)
    scheme = source.partition("://")[0]
    if scheme == "kafka":
        return Kafka(source, options, to_end=to_end)
    if scheme not in ("jetstream", "mastodon"):
        named = f"{scheme}://" if "://" in source else source  # the rest may hold a password
        raise InputError(
            f"{named}: a live source is -, kafka://HOST:PORT/TOPIC, jetstream://HOST or mastodon://HOST/TIMELINE"
        )
    if to_end:
        raise InputError(f"{scheme}:// has no end, so it takes no --to-end")
    from helpers.stream.sources.networks import Jetstream, Mastodon

    return Jetstream(source) if scheme == "jetstream" else Mastodon(source)
