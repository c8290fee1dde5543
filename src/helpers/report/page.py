"""The shell of every HTML report: one file that loads nothing, in which users' text stays text."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers import __version__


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
    environment.filters["clock"] = lambda time: time.strftime("%Y-%m-%d %H:%M:%S" if time.second else "%Y-%m-%d %H:%M")
    return environment


def render_page(template: str, **context: Any) -> str:
    """A template of `templates/`, filled in.

    A report extends `base.html` and fills its blocks: `title`, `lead`, `content`, and optionally `style` and
    `script`. The filters `count` (1,234) and `clock` (2014-06-18 16:20) format numbers and times.
    """
    return _environment().get_template(template).render(context)


def inline_page(page: str, *, height: int = 640) -> str:
    """A page wrapped for a notebook cell, so that its styles and the notebook's leave each other alone."""
    return (
        f'<iframe srcdoc="{escape(page)}" sandbox="allow-scripts" title="eventbook report" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )
