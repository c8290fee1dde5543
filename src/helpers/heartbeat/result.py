"""What a trend detector found."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers.posts.output import Content, write_results

FILES = ("keywords.csv", "heartbeat.csv", "moments.csv", "report.html")


@dataclass(frozen=True, eq=False, repr=False)
class Trends:
    """Three tables, and the settings behind them. In a notebook it shows its report.

    - `keywords`: `window_start, rank, keyword, score`.
    - `heartbeat`, a row a slot: `slot_start, window_start, posts, heartbeat, threshold, flagged`, and for the paper's
      method all three scores: `growth, centrality, product`.
    - `moments`, a row for each window with a flagged slot: `window_start, peak, posts, heartbeat, keywords`, and the
      `post_id` and `text` of the post that best stands for it.
    """

    keywords: pd.DataFrame
    heartbeat: pd.DataFrame
    moments: pd.DataFrame
    method: str
    slot: str
    window: str
    notes: tuple[str, ...]

    def report(self, notes: Sequence[str] = ()) -> str:
        """The timeline as one HTML page, with further notes of the caller's."""
        from helpers.report.explorer.trends import trends_page

        return trends_page(self, [*notes, *self.notes])

    def files(self, notes: Sequence[str] = ()) -> dict[str, Content]:
        return dict(zip(FILES, (self.keywords, self.heartbeat, self.moments, self.report(notes)), strict=True))

    def write(self, out: str | Path) -> None:
        write_results(Path(out), self.files())

    def __repr__(self) -> str:
        return f"<Trends: {len(self.moments):,} flagged moments in {len(self.heartbeat):,} slots of {self.slot}>"

    def _repr_html_(self) -> str:
        from helpers.report.page import inline_page

        return inline_page(self.report())
