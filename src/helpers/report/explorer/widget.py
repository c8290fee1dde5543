"""The explorer as a notebook widget, in which a click changes the Python result."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.events.result import Detection
from helpers.heartbeat.result import Trends
from helpers.report.explorer.assembly import WEB
from helpers.report.explorer.options import DEFAULT_OPTIONS, PageOptions
from helpers.report.page import FRAME_HEIGHT, SANDBOX

anywidget, traitlets = extra("anywidget", "workbook"), extra("traitlets", "workbook")


class Explorer(anywidget.AnyWidget):  # type: ignore[name-defined]
    """The explorer of a result, tied to Python. `result.explore()` makes one.

    Parameters
    ----------
    result : Detection or Trends
    options : PageOptions

    Attributes
    ----------
    result : Detection or Trends
        The result with the edits that were made by clicking. Assign another to show that one.
    selection : DataFrame
        The rows of `result.posts` that are ticked, or else all that the open event, search, filters and zoom leave.
    """

    _esm = (WEB / "widget.js").read_text(encoding="utf-8")
    _sandbox = traitlets.Unicode(SANDBOX).tag(sync=True)
    _height = traitlets.Int(FRAME_HEIGHT).tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)

    def __init__(self, result: Detection | Trends, options: PageOptions = DEFAULT_OPTIONS) -> None:
        super().__init__()
        self._options, self._answers = options, 0
        self.result = result
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"Explorer({self.result!r})"

    @property
    def result(self) -> Any:
        return self._result

    @result.setter
    def result(self, result: Detection | Trends) -> None:
        self._result, self._undoable, self._selected = result, 0, np.arange(len(result.posts))
        self._show()

    @property
    def selection(self) -> pd.DataFrame:
        return self.result.posts.iloc[self._selected]

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["eventbook"] == "select":
            self._selected = np.frombuffer(buffers[0], "<i4")
            return
        error = "The edit failed: see the notebook's log."
        try:
            if message["eventbook"] == "edit":
                self._result, self._undoable = _edited(self.result, message), self._undoable + 1
            elif self._undoable:
                self._result, self._undoable = self.result.undo(), self._undoable - 1
            error = ""
        except InputError as refusal:
            error = str(refusal)
        finally:
            self._show(error)

    def _show(self, error: str = "") -> None:
        page = self.result.report(**asdict(self._options))
        self._answers += 1  # the page waits for an answer, even one that changes nothing
        self._state = {"page": page, "undoable": self._undoable, "error": error, "answer": self._answers}


def _edited(result: Detection, edit: dict[str, Any]) -> Detection:
    match edit["action"], edit["events"]:
        case "merge", [event, other]:
            return result.merge(event, other)
        case "split", [event]:
            return result.split(event, threads=edit.get("threads"))
        case "move", target:
            return result.move(edit["ids"], target[0] if target else None)
        case "rename", [event]:
            return result.rename(event, edit["title"])
        case "drop", [event]:
            return result.drop(event)
    raise InputError(f"there is no edit {edit['action']!r}")
