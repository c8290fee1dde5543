"""The executed notebooks of a run as a linked book of HTML pages that load nothing from the network."""

import base64
import json
import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers import __version__
from helpers.workbook.run import FINDINGS, NOTEBOOK, REPORT, Run

_FILLS = {"current": "#E5F0F8", "incomplete": "#FCEFD0"}
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass(frozen=True)
class Chapter:
    """A task as the book sees it. Only a `shown` one has a page and findings."""

    name: str
    title: str
    status: str  # current, incomplete, missing data, failed or out of date
    notes: list[str]
    seconds: float | None

    @property
    def shown(self) -> bool:
        return self.status in ("current", "incomplete")


def chapters(run: Run) -> list[Chapter]:
    """Every task but the report, each checked against its sources now."""
    stale, found = run.stale(), []
    for name in run.entries:
        if name == REPORT:
            continue
        prose = "\n".join(text for kind, text in run.cells(name) if kind == "markdown")
        title = heading[1] if (heading := re.search(r"(?m)^# +(.+)", prose)) else name
        notes, seconds = run.missing(name), None
        if name not in stale:
            status, seconds = "incomplete" if notes else "current", run.record(name)["seconds"]
        elif run.failure(name):
            status, notes = "failed", [run.failure(name)]
        else:
            status, notes = ("missing data", notes) if notes else ("out of date", [stale[name]])
        found.append(Chapter(name, title, status, notes, seconds))
    return found


def overview(book: list[Chapter]) -> pd.DataFrame:
    return pd.DataFrame(book, columns=["name", "title", "status", "seconds"]).set_index("name")


def draw_dag(run: Run, book: list[Chapter], path: Path) -> Path:
    """Draw the tasks and what each reads as a PNG, coloured by status."""
    graph = nx.DiGraph((earlier, name) for name in run.entries for earlier in run.upstream(name))
    # The report reads everything, and an arrow from each task would hide the others.
    graph.remove_edges_from([(name, REPORT) for name in graph if graph.out_degree(name) > 1])
    graph.add_node(REPORT, fillcolor="white")
    for chapter in book:
        label = chapter.name if chapter.status == "current" else f"{chapter.name}\n({chapter.status})"
        graph.add_node(chapter.name, label=label, fillcolor=_FILLS.get(chapter.status, "#F9D9C6"))
    drawing = nx.nx_agraph.to_agraph(graph)
    drawing.graph_attr.update(rankdir="LR", dpi="144", nodesep="0.15", pad="0.15", fontname="Helvetica", fontsize="11")
    drawing.graph_attr.update(label=f"The {run.profile} profile" + " (simulated data)" * (run.profile == "quick"))
    drawing.node_attr.update(shape="box", style="rounded,filled", fontname="Helvetica", fontsize="11", height="0.3")
    drawing.edge_attr.update(color="#8C8C8C", arrowsize="0.6")
    drawing.draw(path, prog="dot")
    return path


def write_book(run: Run, book: list[Chapter], dag: Path) -> Path:
    """Write a page for each current chapter into the report's folder, and last the front page, which is returned."""
    here = Path(__file__).parent
    loader = FileSystemLoader([here / "pages", here.parent / "report" / "templates"])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    styles = [HtmlFormatter(style=style).get_token_style_defs(".highlight") for style in ("default", "github-dark")]
    context = {"profile": run.profile, "book": book, "version": __version__, "styles": styles, "theme": "base.css"}
    page = environment.get_template("book.html", globals=context)

    shown = [chapter for chapter in book if chapter.shown]
    findings = {}
    for before, chapter, after in zip([None, *shown], shown, [*shown[1:], None], strict=False):
        folder = run.folder / chapter.name
        body = notebook_html(json.loads((folder / NOTEBOOK).read_bytes()))
        text = page.render(chapter=chapter, body=body, before=before, after=after, top="../", pages="")
        (run.folder / REPORT / f"{chapter.name}.html").write_text(text, encoding="utf-8")
        if (folder / FINDINGS).exists():
            findings[chapter.name] = _markdown(trusted=False).render((folder / FINDINGS).read_text(encoding="utf-8"))
    picture = base64.b64encode(dag.read_bytes()).decode()
    text = page.render(chapter=None, findings=findings, dag=picture, top="", pages=f"{REPORT}/")
    run.index.write_text(text, encoding="utf-8")
    return run.index


def notebook_html(notebook: dict[str, Any]) -> str:
    """An executed notebook's cells as HTML, with equations as MathML."""
    parts = []
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            parts.append(_markdown(trusted=True).render(source))
        elif cell["cell_type"] == "code":
            if "injected-parameters" in cell["metadata"].get("tags", ()):  # without the paths of this machine
                source = re.sub(r"(?ms)^(product|upstream|resources_) = .*?(?=^\w|\Z)", "", source)
                source = source.replace("# Parameters", "# Set for this run")
            parts.append(highlight(source, PythonLexer(), HtmlFormatter()))
            parts += [f'<div class="output">{_output_html(output)}</div>' for output in cell["outputs"]]
    return "\n".join(parts)


def _output_html(output: dict[str, Any]) -> str:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items() if not kind.endswith("json")}
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return f'<div class="finding">{_markdown(trusted=False).render(data["text/markdown"])}</div>'
    if "text/latex" in data:
        return _math(data["text/latex"].strip("$ \n"), {"display_mode": True})
    if "image/svg+xml" in data:
        data["image/svg+xml"] = base64.b64encode(data["image/svg+xml"].encode()).decode()
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            about = output["metadata"].get(kind, {})
            width = f' width="{int(about["width"])}"' if "width" in about else ""
            return f'<img src="data:{kind};base64,{data[kind]}" alt="{escape(about.get("alt", "Figure"))}"{width}>'
    text = _TERMINAL_COLOUR.sub("", data.get("text/plain") or "".join(output.get("text", ())))
    lines = [line.rpartition("\r")[2] for line in text.replace("\r\n", "\n").split("\n")]  # as a terminal leaves it
    text = "\n".join(lines).rstrip()
    return f"<pre>{escape(text)}</pre>" if text else ""


@cache
def _markdown(*, trusted: bool) -> MarkdownIt:
    """A notebook's own prose may hold HTML. What it prints may quote posts, and stays text."""
    markdown = MarkdownIt("commonmark", {"html": trusted}).enable("table")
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
