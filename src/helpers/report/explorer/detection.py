"""A detection as one offline page, and an explanation as a notebook table."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import orjson
import pandas as pd

from helpers.report.explorer.detection_data import page_data
from helpers.report.explorer.options import DEFAULT_OPTIONS, PageOptions
from helpers.report.page import render_page
from helpers.report.shapes import date_range

if TYPE_CHECKING:
    from helpers.events.result import Detection, Explanation

_MOST_FILES, _MOST_CAUSES = 200, 12


def detection_page(
    result: "Detection", options: PageOptions = DEFAULT_OPTIONS, *, notes: Sequence[str] = (), live: bool = False
) -> str:
    """The text of report.html. The same result gives the same text."""
    data, network = page_data(result), result.instances.network
    return render_page(
        "detection.html",
        result=result,
        data=data,
        # With no "<" left in it, nothing in the data can end its script element.
        json=orjson.dumps(data).decode().replace("<", "\\u003c"),
        dates=date_range(*data["period"]),
        authors=result.posts["user"].nunique() if "user" in result.posts else 0,
        stages={"Events": result.model.event.description(network), "Stories": result.model.story.description(network)},
        versions=_versions(),
        files=[(_file_name(path), digest) for path, digest in list(result.files.items())[:_MOST_FILES]],
        skipped=_skipped(result.skipped),
    )


def explanation_html(explanation: "Explanation") -> str:
    """The verdict, and a bar for each path's share of the similarity."""
    return render_page("detection_why.html", explanation=explanation, paths=explanation.paths.to_dict("records"))


@cache
def _versions() -> str:
    libraries = (f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "Numba", "WordLlama"))
    return ", ".join([f"Python {platform.python_version()}", *libraries])


def _file_name(path: str) -> str:
    """A report gets passed on, and the folders of whoever made it are nobody else's business."""
    return PurePath(path).name.encode(errors="replace").decode()


def _skipped(skipped: pd.DataFrame) -> list[dict[str, Any]]:
    """The commonest causes, each with its count and first place."""
    if skipped.empty:
        return []
    examples = skipped.drop_duplicates("cause").set_index("cause")
    return [
        {
            "cause": cause,
            "rows": rows,
            "file": _file_name(examples.at[cause, "file"]),
            "line": examples.at[cause, "line"],
        }
        for cause, rows in skipped["cause"].value_counts().head(_MOST_CAUSES).items()
    ]
