"""The executed notebooks of a run as a linked book of HTML pages that load nothing from the network."""

import base64
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import networkx as nx
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

from helpers import __version__
from helpers.workbook.notebook_html import notebook_html, printed_html
from helpers.workbook.run import FIGURES, FINDINGS, NOTEBOOK, REPORT, Run

_FILLS = {"current": "#E5F0F8", "incomplete": "#FCEFD0"}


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


def write_book(run: Run, book: list[Chapter], dag: Path, scorecard: str = "") -> Path:
    """Write a page for each current chapter into the report's folder, and last the front page, which is returned.

    `scorecard` is the HTML of this run's verdicts, for the front page. The book gets its own copy of the files that
    it links to, so it stays whole while a notebook is run by hand.
    """
    here = Path(__file__).parent
    loader = FileSystemLoader([here / "pages", here.parent / "report" / "templates"])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    styles = [HtmlFormatter(style=style).get_token_style_defs(".highlight") for style in ("default", "github-dark")]
    environment.globals.update(profile=run.profile, book=book, version=__version__, styles=styles, theme="base.css")

    shown = [chapter for chapter in book if chapter.shown]
    findings = {}
    for before, chapter, after in zip([None, *shown], shown, [*shown[1:], None], strict=False):
        folder = run.folder / chapter.name
        files = _copy_files(folder, run.folder / REPORT / chapter.name)
        body = notebook_html(nbformat.read(folder / NOTEBOOK, 4))
        text = environment.get_template("chapter.html").render(
            chapter=chapter, body=body, files=files, before=before, after=after
        )
        (run.folder / REPORT / f"{chapter.name}.html").write_text(text, encoding="utf-8")
        if (folder / FINDINGS).exists():
            findings[chapter.name] = printed_html((folder / FINDINGS).read_text(encoding="utf-8"))
    text = environment.get_template("front.html").render(
        published=_published_claims(run),
        scorecard=scorecard,
        findings=findings,
        dag=base64.b64encode(dag.read_bytes()).decode(),
    )
    run.index.write_text(text, encoding="utf-8")
    return run.index


def _published_claims(run: Run) -> list[dict[str, Any]]:
    """The committed verdicts, each with the `links` to those of its figures and tables that this workbook holds."""
    if not run.published_verdicts:
        return []
    claims = pd.read_csv(run.published_verdicts, na_filter=False).to_dict("records")
    for claim in claims:
        paths = {name: f"{FIGURES}/{claim['notebook']}/{name}" for name in claim.get("files", "").split()}
        claim["links"] = {name: f"../../{path}" for name, path in paths.items() if (run.root / path).is_file()}
    return claims


def _copy_files(folder: Path, copy: Path) -> list[Path]:
    """Copy a task's executed notebook, figures and tables, and return the last two."""
    files = sorted(folder.glob(f"{FIGURES}/*"))
    copy.mkdir(exist_ok=True)
    for path in (folder / NOTEBOOK, *files):
        shutil.copy(path, copy)
    return files
