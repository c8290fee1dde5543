"""Results of eventbook 0.1.0, which wrote no manifest. They are known by their form, and edits by form and time."""

import codecs
import json
import re
from pathlib import Path

from helpers.core.hashes import file_digest
from helpers.posts.manifest import Written

SAME_RUN = 5  # seconds within which one run wrote all its files

_REPORT = "report.html"
_GROUPS = "posts,keywords,title,entities,distinct_posts,authors,score,first_post_id"
_BEATS = "slot_start,window_start,posts,heartbeat,threshold,flagged"
_SKIPPED = {"skipped.csv": "file,line,cause,content"}
_DETECTED = {
    "posts.csv": "id,time,text,event,story",
    "events.csv": f"event,story,start,peak,end,{_GROUPS}",
    "stories.csv": f"story,start,peak,end,events,{_GROUPS}",
    "links.csv": "story,source,target,kind,similarity,shared",
    **_SKIPPED,
}
# Each command's tables, with a pattern of their header.
_HEADERS = {
    "detect": _DETECTED,
    "trends": {
        "keywords.csv": "window_start,rank,keyword,score",
        "heartbeat.csv": f"{_BEATS}(?:,growth,centrality,product)?",
        "moments.csv": "window_start,peak,posts,heartbeat,keywords,post_id,text",
        **_SKIPPED,
    },
    "export": {
        **_DETECTED,
        "merged.csv": "kind,old,current,slice",
        "slices.csv": "slice,start,posts,late,repeated,retrieved,new_events,merged_events",
        "heartbeat.csv": f"{_BEATS},slice",
        "keywords.csv": "window_start,rank,keyword,score,slice",
    },
}
_PAGE = re.compile(rb'<!doctype html>\s*<html lang="en">.{0,400}<title>([^<]*)eventbook</title>.*</html>\s*', re.DOTALL)
_CELL = rb'(?:(?:"[^"]*+")++|[-+.\de]++|true|false|-?inf|nan)?'  # text was always quoted, as no spreadsheet saves it
_LARGEST_MODEL = 100_000  # bytes


def unlisted_result(path: Path) -> Written | None:
    """How a file came to be, if 0.1.0 wrote it. Its `sha256` is None if it has been edited since."""
    if _is_model(path):
        return Written("fit", file_digest(path))
    folder = path.parent
    command = _command_of(folder)
    if command is None or path.name not in (names := [_REPORT, *_HEADERS[command]]):
        return None
    first_written = min((folder / name).stat().st_mtime for name in names if (folder / name).is_file())
    on_time = path.stat().st_mtime <= first_written + SAME_RUN
    in_form = path.name == _REPORT or _is_table(path.read_bytes(), _HEADERS[command][path.name])
    return Written(command, file_digest(path) if on_time and in_form else None)


def _command_of(folder: Path) -> str | None:
    """The command that wrote the folder's report."""
    page = (folder / _REPORT).is_file() and _PAGE.fullmatch((folder / _REPORT).read_bytes())
    if not page:
        return None
    if page[1].startswith(b"Trending keywords"):
        return "trends"
    return "export" if (folder / "slices.csv").is_file() else "detect"


def _is_table(content: bytes, header: str) -> bool:
    head = re.match(codecs.BOM_UTF8 + header.encode() + b"\n", content)
    if not head:
        return False
    row = b",".join([_CELL] * (head[0].count(b",") + 1))
    return bool(re.compile(b"(?:%s\n)*+" % row).fullmatch(content, head.end()))


def _is_model(path: Path) -> bool:
    if path.stat().st_size > _LARGEST_MODEL:
        return False
    content = path.read_bytes()
    try:
        as_written = f"{json.dumps(json.loads(content), indent=2)}\n".encode()
    except (ValueError, RecursionError):
        return False
    return content == as_written and content.startswith(b'{\n  "eventbook_model": 1,')
