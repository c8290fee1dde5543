"""How common words are in everyday text, from the lists that come inside wordfreq's wheel."""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path

import msgpack
import numpy as np
import pandas as pd

# A word's rarity is -100 log10 of its share of everyday text: 127 for "the", and 300 for one word in a thousand.
COMMON = 450  # some 3,000 words of a language are commoner, and they are quick to read
UNLISTED = 600  # the lists end at one word in a million
_LIST_NAMES = {"hr": "sh", "no": "nb", "tl": "fil"}


def _read_list(language: str, rarest: int) -> tuple[list[str], np.ndarray]:
    """A language's words with a rarity under `rarest`, and their rarities. A language may have none."""
    path = _data_file(f"small_{_LIST_NAMES.get(language, language)}")
    if not path.exists():
        return [], np.zeros(0, int)
    with gzip.open(path) as file:
        reader = msgpack.Unpacker(file, read_size=8192)
        reader.read_array_header()
        by_rarity = list(islice(reader, 1, rarest + 1))  # the first item names the format
    return list(chain.from_iterable(by_rarity)), np.repeat(np.arange(len(by_rarity)), list(map(len, by_rarity)))


@cache
def word_list(language: str, rarest: int = UNLISTED) -> dict[str, int]:
    """The rarity of each word of a language that is under `rarest`, spelt as by `listed_spellings`."""
    words, rarity = _read_list(language, rarest)
    return dict(zip(words, rarity.tolist(), strict=True))


@cache
def common_words(languages: tuple[str, ...]) -> tuple[pd.Index, np.ndarray]:
    """The words that are under COMMON in any of the languages, and words x languages: by how much, or 0."""
    lists = [_read_list(language, COMMON) for language in languages]
    rows, words = pd.factorize(np.array([word for words, _ in lists for word in words], object))
    columns = np.repeat(np.arange(len(lists)), [len(words) for words, _ in lists])
    table = np.zeros((len(words), len(lists)), np.int16)
    table[rows, columns] = COMMON - np.concatenate([rarity for _, rarity in lists])
    return pd.Index(words, object), table


def listed_spellings(words: list[str], language: str) -> list[str]:
    """Words as a language's lists spell them."""
    return [simplified(word) for word in words] if language == "zh" else [word.casefold() for word in words]


def simplified(text: str) -> str:
    """Chinese in the characters that the lists and jieba use, one for each of the text's.

    >>> simplified("火災")
    '火灾'
    """
    return text.translate(_simplified_characters())


@cache
def _simplified_characters() -> dict[int, str]:
    return msgpack.unpackb(gzip.decompress(_data_file("_chinese_mapping").read_bytes()), strict_map_key=False)


def _data_file(name: str) -> Path:
    # The files are read directly: importing wordfreq takes longer than reading them, and it reads no list in part.
    spec = find_spec("wordfreq")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "data" / f"{name}.msgpack.gz"
