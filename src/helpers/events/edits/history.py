"""How a result came from what the detector found: a previous detection's edits and numbers, then its own edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.continuity.numbers import renumbered
from helpers.events.continuity.previous import Previous
from helpers.events.edits.record import Edit, Edits
from helpers.events.edits.replay import UNSEEN, Replay
from helpers.events.grouping import Grouping
from helpers.events.instances import Instances


@dataclass(frozen=True, eq=False)
class History:
    """The labels as found and as they are now, and the steps between."""

    replay: Replay
    found: Grouping
    grouping: Grouping
    edits: Edits = field(default_factory=Edits)
    previous: Previous | None = None
    undone: tuple[Edit, ...] = ()  # which `write` may therefore take out of an edits file

    @classmethod
    def start(cls, posts: pd.DataFrame, instances: Instances) -> "History":
        """Of a result as the detector gave it."""
        found = Grouping.of(posts)
        return cls(Replay(pd.Index(posts["id"]), posts["time"], instances), found, found)

    @property
    def previous_rows(self) -> np.ndarray:
        """Each post's row in the previous detection, or -1."""
        return pd.Index(self.previous.ids if self.previous else []).get_indexer(self.replay.ids)

    def as_previous(self, events: pd.DataFrame) -> Previous:
        """What a later detection takes over, given this one's table of events."""
        now, titles = self.grouping, events.set_index("event")["title"]
        ids = self.replay.ids.to_series()
        return Previous(ids, now.event, now.story, titles, now.highest_event, now.highest_story, self.edits.made)

    def then(self, edits: Sequence[Edit]) -> "History":
        """After these further edits."""
        grouping, outcomes = self.grouping, list(self.edits.outcomes)
        for edit in edits:
            grouping, outcome = self.replay.apply(grouping, edit)
            outcomes.append(outcome)
        return replace(self, grouping=grouping, edits=Edits((*self.edits.made, *edits), tuple(outcomes)))

    def including(self, edits: Sequence[Edit]) -> "History":
        """After the edits of a file, less those at its start that are made already, in that order."""
        made = iter(self.edits.made)
        return self.then(list(dropwhile(lambda edit: edit in made, edits)))

    def following(self, previous: Previous) -> "History":
        """With the previous detection's edits and numbers put before any edits so far."""
        if self.previous:
            raise InputError("this result already continues another one")
        return self._from_start(previous).including(self.edits.made)

    def on(self, other: "History") -> "History":
        """The same steps, from another detection of the posts."""
        return replace(other._from_start(self.previous).including(self.edits.made), undone=self.undone)

    def undo(self) -> "History":
        if not self.edits:
            raise InputError("there is no edit to undo")
        *kept, last = self.edits.made
        previous = self.previous
        if previous and len(kept) < len(previous.edits):
            titles = previous.titles[previous.titles != last.title]
            previous = replace(previous, edits=tuple(kept), titles=titles)
        return replace(self._from_start(previous).including(kept), undone=(*self.undone, last))

    def _from_start(self, previous: Previous | None) -> "History":
        start = replace(self, grouping=self.found, edits=Edits(), previous=previous)
        if previous is None:
            return start
        rows = start.previous_rows
        start = replace(start, replay=replace(self.replay, earlier=np.r_[previous.event, UNSEEN][rows]))
        edited = start.then(previous.edits)
        return replace(edited, grouping=renumbered(edited.grouping, previous, rows))
