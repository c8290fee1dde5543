"""The scorecard on the book's front page."""

import shutil
from pathlib import Path

import lxml.html

from helpers.workbook.build import INCOMPLETE, build

RISES = """
(folder / "figures").mkdir()
(folder / "figures/true_rises.csv").write_text("rise,source\\n3,planted\\n4,planted")
"""
LACKS = "class MissingCorpus(Exception): ...\nraise MissingCorpus('the corpus trec is missing')"


def test_the_front_page_judges_what_ran_and_names_what_lacked_a_corpus(workbook):
    workbook.add("31_heartbeat_settings", RISES)
    workbook.add("41_detection_baselines", LACKS)
    shutil.copy(Path(__file__).parents[2] / "notebooks/70_scorecard.ipynb", workbook.root / "notebooks")
    workbook.save("70_scorecard")
    workbook.add_report()
    assert build("paper") == INCOMPLETE

    page = lxml.html.fromstring(workbook.read("index.html", "paper"))
    (ran,), (lacked,) = (page.xpath(f"//tr[contains(., '{text}')]") for text in ("changes sharply", "beats nine det"))
    assert ran[1].text_content() == "holds"
    assert (workbook.root / "output/paper" / ran.xpath(".//@href")[0]).is_file()
    assert lacked[1].text_content() == "not run" and "the corpus trec is missing" in lacked.text_content()
