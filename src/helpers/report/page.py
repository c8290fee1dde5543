"""HTML from templates, in which users' text stays text."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers import __version__

# A page in a notebook may save files, print and open a post's link. It cannot reach the notebook around it.
SANDBOX = "allow-scripts allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox"
FRAME_HEIGHT = 720


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a page is rendered once, so folding its constants costs more than it saves
    )
    environment.globals["version"] = __version__
    environment.filters["count"] = "{:,}".format
    return environment


def render_page(template: str, **context: Any) -> str:
    """A template of `templates/`, filled in. Its filter `count` writes a number as 1,234."""
    return _environment().get_template(template).render(context)


def inline_page(page: str, *, height: int = FRAME_HEIGHT) -> str:
    """A page wrapped for a notebook cell, so that its styles and the notebook's leave each other alone."""
    return (
        f'<iframe srcdoc="{escape(page)}" sandbox="{SANDBOX}" title="eventbook report" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )
