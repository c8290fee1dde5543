"""A pipeline notebook's link to the rest of the workbook."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import ParamSpec, TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from filelock import Timeout
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from helpers.core.errors import InputError, MissingCorpus
from helpers.report.style import use_style
from helpers.report.tables import html_table, latex_table
from helpers.workbook.cache import cached_call
from helpers.workbook.run import BUILDING, FIGURES, FINDINGS, MISSING, REPORT, Run

P = ParamSpec("P")
T = TypeVar("T")

SIMULATED = "simulated data"
TRUETYPE = 42  # publishers refuse the Type 3 fonts that matplotlib embeds by default


class Task:
    """Where a pipeline notebook reads and writes.

    Parameters
    ----------
    name : str
        The notebook's file name without `.ipynb`.
    profile : {"quick", "paper"}
    upstream : iterable of str, optional
        The tasks that it reads, by name or by a pattern like "2*".
    data : str, optional
        The paper profile's data set, for titles. The quick profile always says "simulated data" instead.

    Attributes
    ----------
    root, folder : Path
        The workbook's folder, and the task's own.
    upstream : dict of str to Path
        The folder of each task that it reads.
    quick : bool
    """

    def __init__(self, name: str, profile: str, upstream: Iterable[str] | None = None, *, data: str = "") -> None:
        self.name, self.data = name, data
        self.run = Run(profile)
        self.quick = profile == "quick"
        self.root = self.run.root
        self.upstream = {task: self.run.folder / task for item in upstream or () for task in self.run.matching(item)}
        self._by_hand = BUILDING not in os.environ
        named_rightly = (self.root / "notebooks" / f"{name}.ipynb").is_file() if self._by_hand else self._building()
        if not named_rightly:
            raise InputError(f"Task({name!r}): give the name of this notebook, as in notebooks/NAME.ipynb")
        if self._by_hand:
            self._refuse_during_build()
            self._check_upstream()
        use_style()

    @cached_property
    def folder(self) -> Path:
        """The task's own folder, which holds nothing of an earlier run. By hand, it is emptied at its first use."""
        if self._by_hand:
            self._refuse_during_build()
            if self.run.record(self.name):
                print(f"This run replaces the built results in output/{self.run.profile}/{self.name}.")
            self.run.clear(self.name)
        return self.run.folder / self.name

    def figure(self, name: str, figure: Figure, numbers: pd.DataFrame, *, data: str | None = None) -> None:
        """Show a figure and save it as figures/NAME.png, with the numbers drawn in it as figures/NAME.csv.

        figures/NAME.pdf is the same without its title, for a document that gives it a caption.
        """
        label = self._label(data)
        title = figure.get_suptitle()
        if not title and len(figure.axes) == 1:
            title = figure.axes[0].get_title()
            figure.axes[0].set_title("")
        if label not in title:
            title = f"{title} ({label})" if title else label[0].upper() + label[1:]
        path = self._write_csv(name, numbers, label).with_name(f"{name}.png")
        figure.suptitle(SIMULATED.capitalize() if self.quick else "")
        with plt.rc_context({"pdf.fonttype": TRUETYPE}):
            figure.savefig(path.with_name(f"{name}.pdf"), bbox_inches="tight", metadata={"CreationDate": None})
        figure.suptitle(title, wrap=True)
        figure.savefig(path, dpi=200, bbox_inches="tight")
        plt.close(figure)
        display(Image(path.read_bytes(), retina=True, alt=title))

    def table(
        self, name: str, frame: pd.DataFrame, *, caption: str = "", data: str | None = None, digits: int = 3
    ) -> None:
        """Show a table and save it as figures/NAME.csv, in full precision, and figures/NAME.tex."""
        label = self._label(data)
        caption = f"{caption or name.replace('_', ' ').capitalize()} ({label})"
        path = self._write_csv(name, frame, label)
        flat = _flat(frame)
        path.with_name(f"{name}.tex").write_text(latex_table(flat, caption, digits), encoding="utf-8")
        display(html_table(flat, caption, digits).set_uuid(name))

    def numbers(self, name: str, frame: pd.DataFrame, *, data: str | None = None) -> None:
        """Save a table as figures/NAME.csv without showing it."""
        self._write_csv(name, frame, self._label(data))

    def say(self, markdown: str) -> None:
        """Show a sentence computed from this run. The report's front page repeats it."""
        self._append(FINDINGS, f"{markdown}\n")
        display(Markdown(markdown))

    def cached(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`function(*args, **kwargs)`, from disk if the same code has had the same arguments before."""
        return cached_call(function, args, kwargs, folder=self.root / "output" / ".cache", package=self.run.package)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Go on after this block if it lacks a corpus. The run names the corpus and counts as incomplete."""
        try:
            yield
        except MissingCorpus as error:
            self._append(MISSING, " ".join(str(error).split()))
            display(Markdown(f"**Missing:** {error}"))

    def __getstate__(self) -> tuple[object, ...]:
        """What counts when a cached function reads its task."""
        return self.run.profile, self.data, self.folder, self.upstream

    def _building(self) -> bool:
        """Whether the build is running this task now."""
        try:
            with self.run.lock(self.name).acquire(timeout=0):
                return False
        except Timeout:
            return True

    def _refuse_during_build(self) -> None:
        if self._building():
            raise InputError(f"the pipeline is building {self.name} now; wait until it has finished")

    def _check_upstream(self) -> None:
        if self.upstream and self.name != REPORT:  # the report says for itself what is not current
            stale = self.run.stale()
            for name, folder in self.upstream.items():
                command = f"`python run.py {self.run.profile} {name}`"
                if not any(folder.glob("*")):
                    raise InputError(f"{self.name} reads the results of {name}, which has none yet: run {command}")
                if name in stale:
                    warnings.warn(f"{name} may be out of date, as {stale[name]}; {command} rebuilds it", stacklevel=3)

    def _label(self, data: str | None) -> str:
        if not (data or self.data):
            raise InputError(f"{self.name}: name the paper profile's data set with data=..., in Task or in this call")
        return SIMULATED if self.quick else data or self.data

    def _write_csv(self, name: str, numbers: pd.DataFrame, label: str) -> Path:
        path = self.folder / FIGURES / f"{name}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        frame = _flat(numbers)
        frame.insert(frame.shape[1], "source", label, allow_duplicates=True)
        frame.to_csv(path, index=False, lineterminator="\n")
        return path

    def _append(self, file: str, line: str) -> None:
        with (self.folder / file).open("a", encoding="utf-8") as out:
            print(line, file=out)


def _flat(numbers: pd.DataFrame) -> pd.DataFrame:
    """One header row, and the index as columns unless it only numbers the rows."""
    frame = pd.DataFrame(numbers)
    numbered = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    frame = frame.reset_index(drop=numbered)
    return frame.set_axis([" ".join(map(str, c)).strip() if isinstance(c, tuple) else str(c) for c in frame], axis=1)
