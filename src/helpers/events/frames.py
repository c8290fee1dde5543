"""The tables of a result as users hold them: readable in a notebook, and open to columns of their own."""

import pandas as pd

from helpers.core.errors import InputError
from helpers.events.describe.tables import Tables

ROWS_SHOWN, LONGEST_TEXT = 50, 2000
POST_COLUMNS = ("id", "time", "text", "event", "story", "user", "file", "row", "thread", "language")
_STYLE = """<style>
.eventbook-table table {width: max-content; table-layout: auto !important}
.eventbook-table :is(td, th) {max-width: 32em !important; text-align: start !important; vertical-align: top !important}
.eventbook-table td {unicode-bidi: plaintext; overflow-wrap: anywhere}
</style>"""


class TextFrame(pd.DataFrame):
    """A DataFrame that a notebook shows with whole texts, in which dollar signs do not start a formula."""

    @property
    def _constructor(self) -> type["TextFrame"]:
        return TextFrame

    def _repr_html_(self) -> str:
        display = {"max_colwidth": LONGEST_TEXT, "min_rows": ROWS_SHOWN, "html.use_mathjax": False}
        with pd.option_context({f"display.{name}": value for name, value in display.items()}):
            return f'{_STYLE}<div class="eventbook-table">{super()._repr_html_()}</div>'


def with_input_columns(posts: pd.DataFrame, extra: pd.DataFrame) -> pd.DataFrame:
    """POST_COLUMNS, as far as they are known, and then the input's other columns."""
    joined = pd.concat([posts, extra.set_axis(posts.index)], axis=1)
    ours = [name for name in POST_COLUMNS if name in joined]
    return joined[[*ours, *joined.columns.drop(ours)]]


def check_unchanged(tables: Tables, as_made: Tables) -> None:
    """Refuse tables that were changed by hand, since they would disagree. Only eventbook's own columns count."""
    for name, table, made in zip(Tables._fields, tables, as_made, strict=True):
        for column in made.columns.intersection(POST_COLUMNS if name == "posts" else made.columns):
            if column not in table or not table[column].equals(made[column]):
                raise InputError(
                    f"result.{name}[{column!r}] was changed by hand, so the tables would disagree;"
                    " detect again, and correct the result with merge, split, move, rename or drop"
                )
