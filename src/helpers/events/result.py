"""The result of a detection: its tables, and the way to all that can be asked of them or done to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.errors import InputError
from helpers.events.continuity.numbers import CHANGES_FILE, changes
from helpers.events.continuity.previous import NUMBERS_FILE, numbers_text
from helpers.events.describe.groups import keyword_profiles
from helpers.events.describe.tables import Tables
from helpers.events.edits import actions
from helpers.events.edits.history import History
from helpers.events.edits.record import EDITS_FILE, Edits
from helpers.events.examples import typical_rows
from helpers.events.explanation import Explanation, explain
from helpers.events.folder import FILES, write_folder
from helpers.events.frames import TextFrame, check_unchanged, with_input_columns
from helpers.events.grouping import labels_of, rows_of_event
from helpers.events.instances import Instances
from helpers.events.method import EventMethod
from helpers.events.review.methods import METHODS_FILE, methods
from helpers.events.review.sheet import sample
from helpers.events.review.stability import with_stability
from helpers.events.review.tuning import Tuning, events_by_detail, tuned, tuning_questions
from helpers.posts import Reading
from helpers.posts.content import Content
from helpers.similarity.kies import Kies

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from helpers.events.pipeline import Pipeline
    from helpers.report.explorer.widget import Explorer


@dataclass(frozen=True, eq=False, repr=False)
class Detection:
    """Posts in events, and events in stories. In a notebook it shows its report.

    A result never changes: each correction returns a new one, in which the other events keep their numbers.

    Attributes
    ----------
    posts : DataFrame
        `id, time, text, event, story, user, file, row, thread, language` and the input's other columns, by time.
    events, stories : DataFrame
        Ranked, best first. See docs/results.md.
    links, skipped : DataFrame
        Which event follows which, and the rows of the input that are no posts.
    settings : dict
        What shaped the result beside its `model`, as the report lists it.
    files : dict
        The SHA-256 of each input file, by its path.
    """

    posts: pd.DataFrame
    events: pd.DataFrame
    stories: pd.DataFrame
    links: pd.DataFrame
    skipped: pd.DataFrame
    model: EventMethod
    instances: Instances
    settings: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    kept: tuple[str, ...] = ()  # the input's columns that may reach the report
    selection: str = ""  # in words, which of the input's posts were chosen
    platform: str | None = None
    pipeline: "Pipeline" = field(kw_only=True)  # with which tuning and stability detect again
    corrections: History | None = None  # None for a result as the detector gave it
    tuning: Tuning | None = None
    _as_made: Tables = field(init=False)

    def __post_init__(self) -> None:
        for name in Tables._fields:
            object.__setattr__(self, name, TextFrame(getattr(self, name)))
        object.__setattr__(self, "_as_made", Tables(*(table.copy(deep=False) for table in self.tables)))

    @classmethod
    def of(
        cls, pipeline: "Pipeline", reading: Reading, instances: Instances, tables: Tables, settings: Mapping[str, Any]
    ) -> "Detection":
        """The result that a pipeline's tables and the reading of their posts make together."""
        posts = with_input_columns(tables.posts.assign(language=instances.languages), reading.extra)
        return cls(
            **tables._replace(posts=posts)._asdict(),
            skipped=reading.skipped,
            model=pipeline.method,
            instances=instances,
            settings=dict(settings),
            files=reading.files,
            kept=reading.kept,
            selection=reading.selection,
            platform=reading.platform,
            pipeline=pipeline,
        )

    def __repr__(self) -> str:
        return f"Detection({len(self.posts):,} posts, {len(self.events):,} events, {len(self.stories):,} stories)"

    # Showing and saving

    def _repr_html_(self) -> str:
        from helpers.report.page import inline_page

        return inline_page(self.report())

    def report(self, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> str:
        """The page that `write` saves as report.html.

        Parameters
        ----------
        display_timezone : str, default "UTC"
            The zone in which the page first shows times, such as "Europe/Paris".
        pseudonyms : bool, default False
            Replace authors, mentions and post ids in the page. The tables keep them.
        """
        from helpers.report.explorer.detection import detection_page
        from helpers.report.explorer.options import PageOptions

        self.check_unchanged()
        return detection_page(self, PageOptions(display_timezone=display_timezone, pseudonyms=pseudonyms))

    def explore(self, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> "Explorer":
        """The report as a notebook widget, with the parameters of `report`.

        The widget's `result` follows the corrections that are made in it, and its `selection` holds the chosen posts.
        """
        from helpers.report.explorer.options import PageOptions
        from helpers.report.explorer.widget import Explorer

        self.check_unchanged()
        return Explorer(self, PageOptions(display_timezone=display_timezone, pseudonyms=pseudonyms))

    def contents(self, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> dict[str, Content]:
        """What `write` saves, by file name."""
        report = self.report(display_timezone=display_timezone, pseudonyms=pseudonyms)
        contents: dict[str, Content] = dict(zip(FILES, [*self.tables, self.skipped, report], strict=True))
        if self.corrections:
            contents[NUMBERS_FILE] = numbers_text(self.corrections.grouping)
        if self.edits:
            contents[EDITS_FILE] = self.edits.text()
        if self.changes is not None:
            contents[CHANGES_FILE] = self.changes
        return contents

    def write(
        self,
        out: str | Path,
        more: Mapping[str, Content] | None = None,
        *,
        display_timezone: str = "UTC",
        pseudonyms: bool = False,
    ) -> None:
        """Write the tables, the report and any edits into a folder: all of them or none.

        Parameters
        ----------
        out : path
            The folder. It is refused if it holds edits that this result lacks, or files that someone has changed.
        more : mapping of file name to DataFrame, optional
            Further files.
        display_timezone, pseudonyms
            As for `report`.
        """
        contents = self.contents(display_timezone=display_timezone, pseudonyms=pseudonyms)
        contents |= {METHODS_FILE: self.methods(), **(more or {})}
        undone = self.corrections.undone if self.corrections else ()
        write_folder(Path(out), contents, self.files, [*self.edits.made, *undone])

    def plot_timeline(self, *, top: int = 20) -> "Figure":
        """The traffic, and the `top` events in time."""
        from helpers.report.plots.detection import plot_timeline

        return plot_timeline(self, top=top)

    def plot_story(self, story: int | None = None, *, top: int = 12) -> "Figure":
        """The graph of a story's `top` events; by default, of the best story."""
        from helpers.report.plots.detection import plot_story

        if self.stories.empty:
            raise InputError("there is no story to draw, as every event was dropped")
        return plot_story(self, self.stories["story"].iloc[0] if story is None else story, top=top)

    # Looking inside

    def posts_of(self, event: int) -> pd.DataFrame:
        """Every post of an event, in order of time."""
        return self.posts.iloc[rows_of_event(labels_of(self.posts["event"]), event)]

    def examples(self, event: int, count: int = 3) -> pd.DataFrame:
        """Up to `count` posts that are typical of an event and unlike each other, the most typical first."""
        posts = self.posts_of(event)
        instances, first = np.unique(self.instances.of_post[posts.index], return_index=True)
        worded = instances >= 0
        if not worded.any():
            return posts.iloc[:1]
        return posts.iloc[first[worded][typical_rows(self._words[instances[worded]], count)]]

    def why(self, left: str, right: str) -> Explanation:
        """Whether the posts with these ids share an event or a story, and what their similarity is made of."""
        return explain(self, left, right)

    def rows_of(self, post_ids: Iterable[object]) -> np.ndarray:
        """The rows of `posts` that have these ids."""
        ids = [str(post_id) for post_id in post_ids]
        rows = self.history.replay.ids.get_indexer(pd.Index(ids, dtype="str"))
        if (rows < 0).any():
            raise InputError(f"no post has the id {ids[rows.argmin()]!r}")
        return rows

    @cached_property
    def measure(self) -> Kies | None:
        """The similarity of two distinct posts, if the method has one."""
        return self.model.event.measure(self.instances.network)

    # Correcting

    merge = actions.merge
    split = actions.split
    move = actions.move
    rename = actions.rename
    drop = actions.drop
    undo = actions.undo
    apply_edits = actions.apply_edits
    continue_from = actions.continue_from

    @property
    def edits(self) -> Edits:
        """The corrections so far, and whether each applies."""
        return self.corrections.edits if self.corrections else Edits()

    @cached_property
    def changes(self) -> pd.DataFrame | None:
        """After `continue_from`, which events are new, grown, merged or gone."""
        history = self.corrections
        if history is None or history.previous is None:
            return None
        return changes(self.events, history.grouping, history.previous, history.previous_rows)

    # Evidence

    sample = sample
    tuning_questions = tuning_questions
    tuned = tuned
    with_stability = with_stability
    methods = methods

    # For the modules behind those methods

    @cached_property
    def events_by_detail(self) -> dict[float, np.ndarray]:
        return events_by_detail(self)

    @property
    def tables(self) -> Tables:
        return Tables(self.posts, self.events, self.stories, self.links)

    def check_unchanged(self) -> None:
        """Raise an InputError if the tables were changed by hand."""
        check_unchanged(self.tables, self._as_made)

    @cached_property
    def history(self) -> History:
        return self.corrections or History.start(self._as_made.posts, self.instances)

    @cached_property
    def _words(self) -> csr_array:
        return keyword_profiles(self.instances.network)
