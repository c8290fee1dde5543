"""An executed notebook as HTML that needs no network: nbconvert's, with equations as MathML in place of MathJax."""

import re
from functools import cache
from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from traitlets.config import Config

_TEMPLATE = """
{% extends "classic/base.html.j2" %}
{% block markdowncell scoped %}{{ cell.source | prose }}{% endblock %}
{% block data_markdown scoped %}<div class="finding">{{ output.data["text/markdown"] | printed }}</div>{% endblock %}
{% block data_latex scoped %}{{ output.data["text/latex"] | printed }}{% endblock %}
{% block data_widget_view scoped %}{% endblock %}
"""
_WIDGET = "application/vnd.jupyter.widget-view+json"  # left out: its text is how it began, like a progress bar at 0%
_SHOWN = ["text/html", "text/markdown", "text/latex", "image/png", "image/jpeg", "image/svg+xml", "text/plain"]
_SETTINGS = {
    "NbConvertBase": {"display_data_priority": [_WIDGET, *_SHOWN]},
    "CoalesceStreamsPreprocessor": {"enabled": True},  # which also keeps only what follows a carriage return
}
_MACHINES_PATHS = re.compile(r"(?ms)^(product|upstream|resources_) = .*?(?=^\w|\Z)")


def notebook_html(notebook: NotebookNode) -> str:
    """The notebook's cells, without the paths that the build passed to it."""
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            cell.source = _MACHINES_PATHS.sub("", cell.source).replace("# Parameters", "# Set for this run")
    return _exporter().from_notebook_node(notebook)[0]


def printed_html(markdown: str) -> str:
    """Markdown that a notebook printed. It may quote posts, so HTML in it stays text."""
    return _markdown(html=False).render(markdown)


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(
        Config(_SETTINGS),
        template_name="basic",
        raw_template=_TEMPLATE,
        filters={"prose": _markdown(html=True).render, "printed": printed_html},
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )


@cache
def _markdown(*, html: bool) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": html}).enable("table")
    return markdown.use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=_math)


def _math(tex: str, options: dict[str, Any]) -> str:
    if not re.search(r'"|\\href', tex):  # the converter escapes nothing, and printed text may come from a post
        try:
            tex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex)
            tex = re.sub(r"\\tag\{([^}]*)\}", r"\\qquad\\text{(\1)}", tex)
            return convert(tex.replace("<", r"\lt "), display="block" if options["display_mode"] else "inline")
        except Exception:  # its errors have no common base
            pass
    return f"<code>{escape(tex)}</code>"
