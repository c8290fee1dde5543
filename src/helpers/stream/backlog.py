"""Slices that wait together are tokenized together: for a few posts, tokenizing is nearly all fixed cost."""

from collections.abc import Sequence

import numpy as np

from helpers.stream.store import Store
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import Tokens

FEWEST_SLICES, MOST_SLICES, MOST_POSTS = 4, 128, 20_000  # that are read at once
EARLIER = 500  # instances that are read along for each slice, the latest ones, as it may retrieve them


class Backlog:
    """Gives the same tokens as `tokenize`, and sooner for the texts that it has read ahead."""

    def __init__(self) -> None:
        self.until, self.rows = 0, dict[str, int]()

    def read_ahead(self, store: Store, waiting: range) -> None:
        if waiting[0] <= self.until:
            return
        sql = "SELECT posts FROM slices WHERE slice BETWEEN ? AND ? ORDER BY slice"
        sizes = store.rows(sql, *_ends(waiting[:MOST_SLICES]))
        waiting, self.rows = waiting[: np.count_nonzero(np.cumsum(sizes) <= MOST_POSTS)], {}
        if len(waiting) < FEWEST_SLICES:
            return
        sql = """SELECT text FROM posts WHERE slice BETWEEN ? AND ? UNION SELECT * FROM
            (SELECT text FROM instances JOIN posts USING (seq) ORDER BY instances.instance DESC LIMIT ?)"""
        texts = [text for (text,) in store.rows(sql, *_ends(waiting), EARLIER * len(waiting))]
        self.until, self.rows, self.known = waiting[-1], {text: row for row, text in enumerate(texts)}, tokenize(texts)

    def tokens(self, texts: Sequence[str]) -> Tokens:
        rows = np.array([self.rows.get(text, -1) for text in texts])
        return self.known.take(rows).trimmed() if rows.min() >= 0 else tokenize(texts)


def _ends(slices: range) -> tuple[int, int]:
    return slices[0], slices[-1]
