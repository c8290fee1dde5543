"""Texts from the templates in words.yaml, written a column at a time."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import yaml
from numpy.random import Generator

from helpers.posts.cells import join

Slot = Callable[[np.ndarray], pa.Array]  # the numbers of some posts -> a text for each


@cache
def lexicon() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)


def strings(values: Iterable[str]) -> pa.Array:
    return pa.array(list(values), pa.large_string())


def digits(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers).cast(pa.large_string())


def skewed(rng: Generator, limit: int | np.ndarray, size: int, *, power: float = 2) -> np.ndarray:
    """Numbers below `limit`, the small ones more often: rank r has a chance proportional to r^(1/power - 1)."""
    return (rng.random(size) ** power * limit).astype(np.int64)


def pick(rng: Generator, name: str, size: int, *, power: float = 1) -> pa.Array:
    """Random words of the list `name`."""
    words = strings(word.replace("_", " ") for word in lexicon()[name].split())
    return words.take(skewed(rng, len(words), size, power=power))


def invent(rng: Generator, size: int) -> pa.Array:
    """Pronounceable words in lower case. There are about 80,000, so large draws repeat some, as real names do."""
    return join(*(pick(rng, part, size) for part in ("start", "middle", "end")))


class Synonyms:
    """Groups of words with one meaning, from entries like "plan/proposal/scheme"."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.groups = [tuple(entry.split("/")) for entry in entries]
        self._sizes = np.array([len(group) for group in self.groups])
        self._offsets = np.cumsum(self._sizes) - self._sizes
        self._words = strings(word for group in self.groups for word in group)

    def __len__(self) -> int:
        return len(self.groups)

    def say(self, rng: Generator, groups: np.ndarray) -> pa.Array:
        """A word of each of `groups`, most often its first."""
        return self._words.take(self._offsets[groups] + skewed(rng, self._sizes[groups], len(groups)))


def write(rng: Generator, symbol: str, rows: np.ndarray, slots: Mapping[str, Slot]) -> pa.Array:
    """A text for each of the posts `rows`, from a slot, a word list or a list of templates."""
    if not len(rows):
        return strings([])
    if symbol in slots:
        return slots[symbol](rows)
    templates = lexicon()[symbol]
    if isinstance(templates, str):
        return pick(rng, symbol, len(rows), power=1.5)
    chosen = rng.integers(len(templates), size=len(rows))
    places = [np.flatnonzero(chosen == number) for number in range(len(templates))]
    texts = [_fill(rng, template, rows[place], slots) for template, place in zip(templates, places, strict=True)]
    order = np.empty(len(rows), np.int64)
    order[np.concatenate(places)] = np.arange(len(rows))
    return pa.concat_arrays(texts).take(order)


def _fill(rng: Generator, template: str, rows: np.ndarray, slots: Mapping[str, Slot]) -> pa.Array:
    blank = pa.repeat(pa.scalar("", pa.large_string()), len(rows))
    parts = [blank]
    for literal, symbol, chance, _ in Formatter().parse(template):
        parts.append(literal)
        if symbol and chance:
            present = rng.random(len(rows)) < float(chance)
            parts.append(pc.replace_with_mask(blank, present, join(" ", write(rng, symbol, rows[present], slots))))
        elif symbol:
            parts.append(write(rng, symbol, rows, slots))
    return join(*parts)
