"""One offline page from a result's content, its template and the front end."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.core.instants import whole_unix_seconds
from helpers.report.explorer.content import Content, page_tables, within_limits
from helpers.report.explorer.options import PageOptions
from helpers.report.explorer.packing import pack
from helpers.report.explorer.provenance import provenance
from helpers.report.page import render_page
from helpers.report.shapes import date_range, fitting_steps, main_period

if TYPE_CHECKING:
    from helpers.events.result import Detection
    from helpers.heartbeat.result import Trends

WEB = Path(__file__).with_name("web")
FORMAT = 1  # of the page's data
_WITHOUT_SCRIPT = 20  # events that a reader without JavaScript sees
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def assemble(
    template: str,
    result: "Detection | Trends",
    whole: Content,
    options: PageOptions,
    *,
    files: dict[str, str],
    notes: Sequence[str],
    data: dict[str, Any],
    **context: Any,
) -> str:
    """The page. `data` is added to the tables that the front end reads, and `context` is for the template."""
    content, hide = within_limits(whole), None
    if options.pseudonyms:
        from helpers.report.explorer.pseudonyms import Pseudonyms

        pseudonyms = Pseudonyms(content)
        content, hide = pseudonyms.content(), pseudonyms.text
    seconds = whole_unix_seconds(whole.posts["time"]) if len(whole.posts) else np.zeros(1, np.int64)
    period = main_period(seconds)
    facts = {
        "format": FORMAT,
        "zone": options.display_timezone,
        "pseudonyms": options.pseudonyms,
        "platform": None if options.pseudonyms else result.platform,
        "period": period,
        "extent": seconds[[0, -1]].tolist(),
        "grain": fitting_steps(seconds)[0],
    }
    held = np.bincount(content.ranks(content.posts["event"]), minlength=len(content.events))[: len(content.events)]
    return render_page(
        template,
        **provenance(result, files, notes, hide),
        **context,
        result=result,
        options=options,
        dates=date_range(*period, options.display_timezone) if len(whole.posts) else "",
        authors=whole.facets["user"].nunique() if "user" in whole.facets else 0,
        leading=content.events.head(_WITHOUT_SCRIPT),
        omitted_posts=len(content.omitted),
        omitted_events=len(whole.events) - len(content.events),
        sampled_events=int((held < content.events["posts"]).sum()),
        data=pack({**facts, **data, **page_tables(content)}),
        style=(WEB / "explorer.css").read_text(encoding="utf-8"),
        script=_script(),
    )


@cache
def _script() -> str:
    """The modules as one, each after those that it imports. A name at the top of a module must therefore be unique."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (WEB / name).read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))

    add("main.js")
    return "\n".join(sources.values())
