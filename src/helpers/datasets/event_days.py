"""Events2012 (McMinn et al. 2013) and Events2018 (Mazoyer et al. 2020), cut into days as the field scores them."""

import pickle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.core.errors import check_choice
from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts, tweet_time


class _Layout(NamedTuple):
    columns: dict[str, int]
    first_test_day: int


_LAYOUTS = {
    "events2012": _Layout({"story": 1, "id": 2, "text": 3, "user": 4}, first_test_day=8),
    "events2018": _Layout({"id": 1, "user": 2, "text": 3, "story": 5}, first_test_day=7),
}
_ALLOWED = {
    ("numpy", "ndarray"),
    ("numpy", "dtype"),
    ("numpy.core.multiarray", "_reconstruct"),
    ("numpy.core.multiarray", "scalar"),
    ("datetime", "date"),
    ("datetime", "datetime"),
    ("pandas._libs.tslibs.timestamps", "_unpickle_timestamp"),
}


def load_event_days(name: str, part: str = "all") -> pd.DataFrame:
    """The tweets of "events2012" (English) or "events2018" (French), with their `day` and their `story`.

    What these corpora call an event is as broad as a story here. `part` is "all", "development" (days 2 to 7 of
    2012, 2 to 6 of 2018) or "test" (the later ones). Times come from the ids.
    """
    check_choice("corpus", name, _LAYOUTS)
    check_choice("part", part, ("all", "development", "test"))
    layout, days = _LAYOUTS[name], []
    for file in corpus_files(name):  # which checks each one's hash
        day = int(file.stem)
        if part == "all" or (day >= layout.first_test_day) == (part == "test"):
            rows = _object_array(file)
            frame = pd.DataFrame({column: rows[:, place] for column, place in layout.columns.items()})
            days.append(as_posts(frame.assign(time=tweet_time(frame["id"]))).assign(day=day))
    return pd.concat(days).drop_duplicates("id").sort_values(["time", "id"], ignore_index=True)


class _PlainData(pickle.Unpickler):
    """Builds arrays and dates, and refuses whatever could run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
        return super().find_class(module.replace("numpy.core", "numpy._core"), name)


def _object_array(file: Path) -> np.ndarray:
    with file.open("rb") as stream:
        np.lib.format.read_magic(stream)
        np.lib.format.read_array_header_1_0(stream)
        return _PlainData(stream).load()
