"""The entries of Wikipedia's Current events portal, January to October 2022."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts


def load_wikinews() -> pd.DataFrame:
    """A post for each entry, timed at the start of its day in UTC. Its `story` is the outermost heading above it.

    An entry under no heading has no story. The text is plain, without link targets and cited sources.
    """
    entries = [entry for file in corpus_files("wikinews", containing=".html") for entry in read_day(file)]
    return as_posts(pd.DataFrame(entries, columns=["id", "time", "text", "story"]))


def read_day(file: Path) -> Iterator[tuple[str, pd.Timestamp, str, str | None]]:
    """The id, time, text and story of each entry in the page YEAR/MONTH/DAY.html."""
    from lxml import html

    day = pd.Timestamp(f"{file.stem} {file.parent.name} {file.parent.parent.name}", tz="UTC")
    page = html.fromstring(file.read_text(encoding="utf-8"))
    for source in page.xpath("//li//a[contains(@class, 'external')]"):
        source.drop_tree()
    for number, entry in enumerate(page.xpath("//li[not(.//li)]")):
        heading = entry.xpath("ancestor::li[last()]/node()[not(self::ul)]/descendant-or-self::text()")
        if text := " ".join(entry.text_content().split()):
            yield f"{day:%Y-%m-%d}-{number:03}", day, text, " ".join("".join(heading).split()) or None
