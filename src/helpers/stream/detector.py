"""The streaming detector, in scikit-learn's manner."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

import pandas as pd

from helpers.core.dask_workers import on_cluster
from helpers.core.errors import InputError
from helpers.core.estimator import Estimator
from helpers.core.spans import Span
from helpers.events.detector import Knowledge
from helpers.events.model import Model
from helpers.posts import Reading, load_posts, load_records
from helpers.posts.load import Sources
from helpers.stream.export import Snapshot, labelled_posts, snapshot
from helpers.stream.groups import current_id
from helpers.stream.kafka import Kafka
from helpers.stream.live import follow
from helpers.stream.opensearch import Indexes, indexing
from helpers.stream.pipe import Pipe
from helpers.stream.replay import replay
from helpers.stream.retrieval import TABLES
from helpers.stream.running import SliceReport, Stream
from helpers.stream.search import search
from helpers.stream.settings import adopt
from helpers.stream.store import reading, writing

_FOR_THIS_RUN = ("store", "scheduler", "opensearch", "each")


@dataclass(eq=False, kw_only=True)
class StreamDetector(Estimator):
    """Groups posts into events and stories as they arrive. All its state is in `store`, so any run can go on.

    Parameters
    ----------
    store : a folder, made at first use.
    slice : the time whose posts are clustered together; 30min by default.
    method, model, knowledge, detail, event_horizon, story_horizon, entities, seed : as for `EventDetector`. Like
        `slice`, they are recorded at first use. None means the store's, and a value that conflicts is refused.
    scheduler : the address of a dask scheduler.
    opensearch : the address of a server that gets a copy of the posts and events, like http://HOST:PORT/NAME.
    each : called with a `SliceReport` after each slice is stored.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     stream = StreamDetector(store=folder)
    ...     for time, text in [("12:00", "Dam breaks near Elm"), ("13:00", "Tea time"), ("14:00", "Elm dam breaks")]:
    ...         _ = stream.partial_fit(pd.DataFrame({"time": [f"2024-05-01 {time}"], "text": [text]}))
    ...     stream.posts()["event"].tolist(), stream.flush().posts()["event"].tolist()
    ([1, 2, <NA>], [1, 2, 1])
    """

    store: str | Path
    slice: Span | None = None
    method: str | None = None
    model: Model | str | Path | None = None
    knowledge: Knowledge = None
    detail: float | None = None
    event_horizon: Span | None = None
    story_horizon: Span | None = None
    entities: str | None = None
    seed: int | None = None
    scheduler: str | None = None
    opensearch: str | None = None
    each: Callable[[SliceReport], None] | None = None

    def fit(self, posts: Sources, y: None = None, **options: Any) -> Self:
        """Replay files or a DataFrame to the end, after what the store holds. `options` are those of `read_posts`."""
        return self._replay(posts, options, close=True)

    def partial_fit(self, posts: Sources, y: None = None, **options: Any) -> Self:
        """As `fit`, but the last slice stays open for more posts."""
        return self._replay(posts, options, close=False)

    def flush(self) -> Self:
        """Close the open slice and cluster it."""
        with self._running(replayable=False) as stream:
            stream.flush()
        return self

    def follow(self, source: str | IO[Any] = "-", *, to_end: bool = False, **options: Any) -> Self:
        """Read JSON records from "-" (standard input), an open pipe or file, or `kafka://HOST:PORT/TOPIC`.

        A topic is followed until Ctrl-C, or with `to_end` until all that it holds is read.
        """
        load_records([], **options)  # refuses a mistyped option before anything is read
        if isinstance(source, str) and source != "-" and not source.startswith("kafka://"):
            raise InputError(f"{source}: a live source is - or kafka://HOST:PORT/TOPIC")
        with self._running(replayable=False) as stream:
            if isinstance(source, str) and source != "-":
                with closing(Kafka(source, stream.store, to_end=to_end)) as topic:
                    follow(stream, topic, options)
            else:
                follow(stream, Pipe((sys.stdin if isinstance(source, str) else source).fileno()), options)
        return self

    def snapshot(self) -> Snapshot:
        """All results so far. Like the methods below, it works while another process streams into the store."""
        return snapshot(self.store)

    def posts(self) -> pd.DataFrame:
        """The posts table with `slice`, `event` and `story`: quicker than a snapshot, which also describes events."""
        with reading(self.store) as store:
            return labelled_posts(store)

    def search(self, words: str, *, limit: int = 20) -> pd.DataFrame:
        return search(self.store, words, limit=limit)

    def resolve(self, id_: int, kind: str = "event") -> int:
        """The id that an event or a story has now, whatever it was merged into."""
        with reading(self.store) as store:
            if kind not in TABLES or (current := current_id(store, kind, int(id_))) is None:
                raise InputError(f"{self.store}: there is no {kind} {id_}")
        return current

    def _replay(self, posts: Sources, options: dict[str, Any], close: bool) -> Self:
        load: Callable[[Sources], Reading] = partial(load_posts, **options)
        loaded = load(posts)
        with self._running(replayable=bool(loaded.files)) as stream:
            replay(stream, loaded, load, close=close)
        return self

    @contextmanager
    def _running(self, *, replayable: bool) -> Iterator[Stream]:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        indexes = Indexes(self.opensearch) if self.opensearch else None
        with ExitStack() as stack:
            stack.enter_context(on_cluster(self.scheduler))
            store = stack.enter_context(writing(self.store, replayable=replayable))
            setup = adopt(store, {name: value for name, value in given.items() if name not in _FOR_THIS_RUN})
            if indexes:
                stack.enter_context(indexing(indexes, store.folder))
            stream = Stream(store, setup, self.each)
            stream.catch_up()  # slices that had closed when an earlier run was killed
            yield stream
