"""Forgetting posts on request, whether or not a stream runs."""

from collections.abc import Collection
from pathlib import Path

from helpers.core.errors import InputError
from helpers.stream.sinks.opensearch import ADDRESS, Indexes
from helpers.stream.store.connection import amending
from helpers.stream.store.erasure import blank_skipped, compact_index, delete, empty_log, ids_of_users


def forget(folder: str | Path, ids: Collection[str], users: Collection[str], opensearch: str | None) -> int:
    """Erase the posts with these ids or by these users, also from OpenSearch. Returns how many there were."""
    names = [name.removeprefix("@") for name in users]
    if not (ids or users) or not all(name.strip() for name in [*ids, *names]):
        raise InputError("name at least one id or user to forget, and no empty one")
    with amending(folder) as store:
        with store.transaction():
            ids = [*ids, *ids_of_users(store, users)]
            count = delete(store, ids)
            blank_skipped(store, [*ids, *names])
            compact_index(store)
        if not empty_log(store, wait=True):
            raise InputError(f"{folder}: a reader still holds the old text in the store's log; run this again after it")
        address, folder = opensearch or store.get(ADDRESS), store.folder
    if address and (cause := Indexes(address).catch_up(folder)):
        raise InputError(
            f"the store has forgotten them, but {cause}; run this again once the server answers, "
            "with --opensearch URL if it needs a password or has moved"
        )
    return count
