"""The streaming detector, in scikit-learn's manner."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import pandas as pd

from helpers.core.dask_workers import on_cluster
from helpers.core.errors import InputError
from helpers.core.estimator import Estimator
from helpers.core.spans import Span
from helpers.events.detector import Knowledge
from helpers.events.model import Model
from helpers.posts import read_batches, read_records
from helpers.posts.load import Sources
from helpers.stream.export import SHOWN_KINDS, Snapshot, shown_posts, snapshot
from helpers.stream.forget import forget
from helpers.stream.report import SliceReport
from helpers.stream.run import StreamRun
from helpers.stream.search import search
from helpers.stream.settings import adopt
from helpers.stream.sinks.alerts import AlertFile
from helpers.stream.sinks.opensearch import ADDRESS, Indexes, indexing
from helpers.stream.sources.catalogue import open_source
from helpers.stream.sources.follow import follow
from helpers.stream.sources.replay import replay
from helpers.stream.store.connection import reading, writing
from helpers.stream.store.erasure import empty_log, last_erasure
from helpers.stream.store.results import current_id, labelled_posts
from helpers.stream.store.spool import spooling

_FOR_THIS_RUN = ("store", "scheduler", "opensearch", "alerts", "each")


@dataclass(eq=False, kw_only=True)
class StreamDetector(Estimator):
    """Groups posts into events and stories as they arrive. All its state is in `store`, so any run can go on.

    Parameters
    ----------
    store : path
        A folder, made at first use.
    slice : str or timedelta, default "30min"
        The time whose posts are clustered together.
    method, model, knowledge, detail, event_horizon, story_horizon, entities, seed, language, stop_words
        As for `EventDetector`. Like `slice`, they are recorded at first use. None means the store's, and a value
        that conflicts is refused.
    scheduler : str, optional
        The address of a dask scheduler.
    opensearch : str, optional
        The address of a server that gets a copy of the posts and events, like http://HOST:PORT/NAME.
    alerts : path, optional
        A file that gets a line of JSON whenever a happening breaks out, or "-" for standard output.
    each : callable, optional
        Called with a `SliceReport` after each slice is stored. The report holds the slice's alerts.

    Examples
    --------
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
    language: str | None = None
    stop_words: str | Path | Collection[str] | None = None
    scheduler: str | None = None
    opensearch: str | None = None
    alerts: str | Path | None = None
    each: Callable[[SliceReport], None] | None = None
    _engine = None  # the last run's, which spares the next call reading the live posts again

    def fit(self, posts: Sources, y: None = None, **options: Any) -> Self:
        """Replay files or a DataFrame to the end, after what the store holds. `options` are those of `read_posts`."""
        return self._replay(posts, options, close=True)

    def partial_fit(self, posts: Sources, y: None = None, **options: Any) -> Self:
        """As `fit`, but the last slice stays open for more posts."""
        return self._replay(posts, options, close=False)

    def flush(self) -> Self:
        """Close the open slice and cluster it."""
        with self._running(replayable=False) as run:
            run.flush()
        return self

    def follow(self, source: str | IO[Any] = "-", *, to_end: bool = False, **options: Any) -> Self:
        """Read a live source until it ends, or until Ctrl-C.

        Parameters
        ----------
        source : str or file, default "-"
            "-" for JSON Lines on standard input, an open pipe or file of them, `kafka://HOST:PORT/TOPIC`,
            `jetstream://HOST` or `mastodon://HOST/TIMELINE`.
        to_end : bool, default False
            Stop once all that a Kafka topic holds is read.
        **options
            Those of `read_posts`.
        """
        read_records([], **options)  # refuses a mistyped option before anything is read
        live = open_source(source, options, to_end=to_end)
        with self._running(replayable=False) as run:
            follow(run, live, options)
        return self

    def snapshot(self) -> Snapshot:
        """All results so far. Like the methods below, it works while another process streams into the store."""
        return snapshot(self.store)

    def posts(self) -> pd.DataFrame:
        """The posts table with `slice`, `event` and `story`: quicker than a snapshot, which also describes events."""
        with reading(self.store) as store:
            return shown_posts(labelled_posts(store))

    def search(self, words: str, *, limit: int = 20) -> pd.DataFrame:
        """The latest `limit` posts that hold all the words."""
        return search(self.store, words, limit=limit)

    def resolve(self, id_: int, kind: str = "event") -> int:
        """The id that an event or a story has now, whatever it was merged into."""
        with reading(self.store) as store:
            if kind not in SHOWN_KINDS or (current := current_id(store, kind, int(id_))) is None:
                raise InputError(f"{self.store}: there is no {kind} {id_}")
        return current

    def forget(self, *, ids: Collection[str] | str = (), users: Collection[str] | str = ()) -> int:
        """Erase posts from the store and from its copy in OpenSearch, and return how many there were.

        Parameters
        ----------
        ids : str or collection of str
            The ids of posts. They are refused from now on.
        users : str or collection of str
            The authors whose stored posts are erased.
        """
        ids, users = ([names] if isinstance(names, str) else list(map(str, names)) for names in (ids, users))
        return forget(self.store, ids, users, self.opensearch)

    def _replay(self, posts: Sources, options: dict[str, Any], close: bool) -> Self:
        with spooling() as spool:
            for batch in read_batches(posts, **options):
                spool.add(batch)
            with self._running(replayable=bool(spool.files)) as run:
                replay(run, spool, options, close=close)
        return self

    @contextmanager
    def _running(self, *, replayable: bool) -> Iterator[StreamRun]:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        indexes = Indexes(self.opensearch) if self.opensearch else None
        with ExitStack() as stack:
            stack.enter_context(on_cluster(self.scheduler))
            store = stack.enter_context(writing(self.store, replayable=replayable))
            setup = adopt(store, {name: value for name, value in given.items() if name not in _FOR_THIS_RUN})
            if indexes:
                store.put(ADDRESS, indexes.plain_address)
                stack.enter_context(indexing(indexes, store.folder))
            run = StreamRun(store, setup, self.each, AlertFile(self.alerts) if self.alerts else None, self._engine)
            erasures = last_erasure(store)
            run.resume()
            yield run
            self._engine = run.engine
            if last_erasure(store) > erasures:
                empty_log(store, wait=True)
