"""A detection as one offline page, and an explanation as a notebook table."""

from html import escape
from typing import TYPE_CHECKING

from helpers.report.page import render_page

if TYPE_CHECKING:
    from helpers.events.result import Detection, Explanation


def detection_page(result: "Detection") -> str:
    """The text of report.html."""
    return render_page("detection.html", posts=len(result.posts), events=result.events.head(100).to_dict("records"))


def explanation_html(explanation: "Explanation") -> str:
    return f"<p>{escape(explanation.verdict)}</p>{explanation.paths.to_html(index=False)}"
