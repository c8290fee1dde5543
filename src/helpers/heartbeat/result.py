"""What a trend detector found."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from helpers.posts import Reading
from helpers.posts.output import Content, write_results

if TYPE_CHECKING:
    from helpers.report.explorer.widget import Explorer

FILES = ("keywords.csv", "heartbeat.csv", "moments.csv", "report.html")


@dataclass(frozen=True, eq=False, repr=False)
class Trends:
    """Three tables, and the settings behind them. In a notebook it shows its report.

    - `keywords`: `window_start, rank, keyword, score`.
    - `heartbeat`, a row a slot: `slot_start, window_start, posts, heartbeat, threshold, flagged`, and for the paper's
      method all three scores: `growth, centrality, product`.
    - `moments`, a row for each window with a flagged slot: `window_start, peak, posts, heartbeat, keywords`, and the
      `post_id`, `text` and `title` of the post that tells it. `with_events` adds its `event`.
    """

    keywords: pd.DataFrame
    heartbeat: pd.DataFrame
    moments: pd.DataFrame
    method: str
    slot: str
    window: str
    notes: tuple[str, ...]
    posts: pd.DataFrame  # id, time, text, user where known, and the kept columns
    settings: dict[str, Any] = field(default_factory=dict)  # as the report lists them
    description: str = ""  # of the method, for the report
    # These are the reading's, where there was one.
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "line", "cause", "content"]))
    inputs: dict[str, str] = field(default_factory=dict)  # path -> SHA-256
    kept: tuple[str, ...] = ()
    selection: str = ""
    platform: str | None = None

    def with_reading(self, reading: Reading) -> Self:
        """The result with what the reading of its posts knows."""
        return replace(
            self,
            posts=self.posts.join(reading.extra[list(reading.kept)]) if reading.kept else self.posts,
            skipped=reading.skipped,
            inputs=reading.files,
            kept=reading.kept,
            selection=reading.selection,
            platform=reading.platform,
        )

    def with_events(self, posts: pd.DataFrame, events: pd.DataFrame) -> Self:
        """The result, in which each moment has the `event` of its post, and that event's `title`.

        Parameters
        ----------
        posts, events : DataFrame
            The tables of a detection in the same posts. A moment whose post they lack keeps its own title.
        """
        event = self.moments["post_id"].map(posts.set_index("id")["event"]).astype("Int64")
        title = event.map(events.astype({"event": "Int64"}).set_index("event")["title"]).astype("str")
        return replace(self, moments=self.moments.assign(title=title.fillna(self.moments["title"]), event=event))

    def report(self, notes: Sequence[str] = (), *, display_timezone: str = "UTC", pseudonyms: bool = False) -> str:
        """The explorer as one HTML page.

        Parameters
        ----------
        notes : sequence of str
            Further notes to show.
        display_timezone : str, default "UTC"
            The zone in which the page first shows times, such as "Europe/Paris".
        pseudonyms : bool, default False
            Replace authors, mentions and post ids in the page. The tables keep them.
        """
        from helpers.report.explorer.options import PageOptions
        from helpers.report.explorer.trends import trends_page

        options = PageOptions(display_timezone=display_timezone, pseudonyms=pseudonyms)
        return trends_page(self, [*notes, *self.notes], options)

    def files(self, notes: Sequence[str] = (), **page: Any) -> dict[str, Content]:
        """What `write` saves, by file name. The options are those of `report`."""
        return dict(zip(FILES, (self.keywords, self.heartbeat, self.moments, self.report(notes, **page)), strict=True))

    def write(self, out: str | Path, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> None:
        """Write the tables and the report into a folder. The options are those of `report`."""
        write_results(
            Path(out),
            self.files(display_timezone=display_timezone, pseudonyms=pseudonyms),
            command="trends",
            inputs=self.inputs,
        )

    def __repr__(self) -> str:
        return f"<Trends: {len(self.moments):,} flagged moments in {len(self.heartbeat):,} slots of {self.slot}>"

    def _repr_html_(self) -> str:
        from helpers.report.page import inline_page

        return inline_page(self.report())

    def explore(self, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> "Explorer":
        """The explorer as a notebook widget, whose `selection` is a DataFrame. The options are those of `report`."""
        from helpers.report.explorer.options import PageOptions
        from helpers.report.explorer.widget import Explorer

        return Explorer(self, PageOptions(display_timezone=display_timezone, pseudonyms=pseudonyms))
