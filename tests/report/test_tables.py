import re

import pandas as pd
import pytest

from helpers.report.tables import latex_table


def test_numbers_shrink_to_the_line_and_text_stays_text():
    table = latex_table(pd.DataFrame({"a_b": ["50% & \\input"], "score": [0.12345]}), "R&D", 2)
    assert r"max width=\linewidth" in table and r"\caption{R\&D}" in table
    assert r"a\_b & score" in table and r"50\% \& \textbackslash input & 0.12" in table


@pytest.mark.parametrize(("rows", "words"), [(2, 100), (100, 2)])
def test_prose_and_long_tables_run_over_pages_within_the_lines_width(rows, words):
    table = latex_table(pd.DataFrame({"n": range(rows), "text": "word " * words}), "Claims", 3)
    narrow, wide = map(float, re.findall(r"([\d.]+)\\linewidth", table))
    assert r"\begin{longtable}" in table and narrow <= wide and 0.9 < narrow + wide <= 1
