"""A table of results as a notebook shows it, and as LaTeX that fits the page."""

import html
import re

import pandas as pd
from pandas.io.formats.style import Styler

_PROSE, _PAGE = 200, 45  # characters in a cell that need wrapping, and rows that fit on a page
_PACKAGES = "% Needs \\usepackage{adjustbox, array, booktabs, longtable} and \\usepackage[T1]{fontenc}\n"


def html_table(frame: pd.DataFrame, caption: str, digits: int) -> Styler:
    return _styled(frame, digits, "html", "–").set_caption(html.escape(caption))


def latex_table(frame: pd.DataFrame, caption: str, digits: int) -> str:
    """A float that shrinks to the line's width or, for many rows or for prose, a table that runs over pages."""
    styled, caption = _styled(frame, digits, "latex", "--"), re.sub(r"[&%$#_{}]", r"\\\g<0>", caption)
    lengths = pd.Series([column.astype("str").str.len().max() for _, column in frame.items()]).fillna(0)
    if len(frame) <= _PAGE and lengths.max() < _PROSE:
        tabular = styled.to_latex(hrules=True)
        body = f"\\begin{{adjustbox}}{{max width=\\linewidth}}\n{tabular}\\end{{adjustbox}}"
        return f"{_PACKAGES}\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n{body}\n\\end{{table}}\n"
    shares = lengths.clip(lower=20) ** 0.5
    shares *= 0.995 / shares.sum()
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr {share:.3f}\linewidth - 2\tabcolsep}}" for share in shares
    )
    table = styled.to_latex(hrules=True, environment="longtable", column_format=columns, caption=caption)
    table = table.replace(r"\_", r"\_\allowbreak ")
    return f"{_PACKAGES}{{\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n{table}}}\n"


def _styled(frame: pd.DataFrame, digits: int, escape: str, missing: str) -> Styler:
    cells = frame.style.hide(axis="index").format(precision=digits, thousands=",", na_rep=missing, escape=escape)
    return cells.format_index(escape=escape, axis="columns")
