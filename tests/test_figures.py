"""What is committed under figures/ may be published, and a notebook's prose is true of every profile."""

import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from helpers.datasets import load_worldcup, on_disk

ROOT = Path(__file__).parents[1]
# A tweet's or a Weibo post's id has 16 to 19 digits, and follows no decimal point.
PERSONAL = re.compile(r"(?<![\w.])\d{16,19}\b|(?<![\w@])@\\?\w{2,}")


@pytest.mark.parametrize(
    ("text", "found"),
    [("IK,297136541426397184,dam", True), ("rt @ana", True), ("0.28884485900000012", False), ("T-Recall@10", False)],
)
def test_an_id_or_a_handle_is_recognised(text, found):
    assert bool(PERSONAL.search(text)) == found


def test_no_figure_holds_a_posts_id_or_an_accounts_handle():
    files = [*ROOT.glob("figures/*/*.csv"), *ROOT.glob("figures/*/*.tex")]  # every picture has its numbers beside it
    assert files
    assert [str(file.relative_to(ROOT)) for file in files if PERSONAL.search(file.read_text(encoding="utf-8"))] == []


@pytest.mark.skipif(not on_disk("worldcup"), reason="no mirror holds the World Cup")
def test_no_keyword_of_the_heartbeats_match_is_a_handle_without_its_sign():
    words = Counter(re.findall(r"@?\w+", " ".join(load_worldcup("AustraliaNetherlands29")["text"]).lower()))
    shown = {word for file in ROOT.glob("figures/30_*/*.csv") for word in re.findall(r"\w+", file.read_text("utf-8"))}
    # A team's nickname is its handle too, so a word counts as a handle only if it seldom stands without the sign.
    assert shown and sorted(word for word in shown if words[f"@{word}"] > max(10 * words[word], 10)) == []


def test_prose_that_a_simulated_run_shows_names_no_labelled_corpus():
    named = [
        path.name
        for path in ROOT.glob("notebooks/[2-6]?_*.ipynb")
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "markdown" and re.search("TREC|CrisisLex|Events201", cell.source)
    ]
    assert named == []
