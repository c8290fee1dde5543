"""Word breaks for the scripts that have no spaces: jieba's for Chinese, and ICU's for Japanese, Thai and the others."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.parallel import map_blocks, row_blocks
from helpers.text.cleaning import LETTER, normalise
from helpers.text.tokens import like
from helpers.text.wordlists import simplified

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff"
_KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
_UNSPACED = f"{_HAN}{_KANA}\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"  # also Thai, Lao, Burmese and Khmer
# Patterns with such large classes are slow to compile, so that waits until they are needed.
_PIECE = rf"""(?x)
    (?P<mention>@[\w-]{{0,30}}[{_UNSPACED}](?:{LETTER}|-)*)
    | \#(?P<topic>(?=[^\#\s]{{0,40}}[{_HAN}])[^\#\s]{{1,40}})\#      # as on Weibo: #话题#
    | \#(?P<tag>(?=\w{{0,30}}[{_UNSPACED}]){LETTER}+)
    | [{_UNSPACED}]+
"""
_BLOCK = 10_000  # texts


def with_word_breaks(texts: pa.Array, language: str | None) -> pa.Array:
    """The texts with spaces between their words. A hashtag stays whole, and its words follow it.

    >>> with_word_breaks(pa.array(["#北京暴雨#河水决堤", "港の火事"], pa.large_string()), None)[0].as_py().split()
    ['#北京暴雨', '北京', '暴雨', '河水', '决堤']
    """
    unspaced = like(texts, f"[{_UNSPACED}\uff66-\uff9f]")  # or kana of half width
    if not unspaced.any():
        return texts
    chosen = texts.filter(unspaced)
    blocks = [chosen[rows].to_pylist() for rows in row_blocks(len(chosen), _BLOCK)]
    spaced = map_blocks(_space_texts, language, blocks, "Word breaks", threads=False)
    return pc.replace_with_mask(texts, unspaced, pa.concat_arrays(list(spaced)))


def _space_texts(language: str | None, texts: list[str]) -> pa.Array:
    return pa.array([_space_text(normalise(text), language) for text in texts], pa.large_string())


def _space_text(text: str, language: str | None) -> str:
    japanese = language == "ja" or (language != "zh" and _looks_japanese(text))
    cut = _icu_words if japanese else _chinese_words
    return re.sub(_PIECE, lambda match: f" {_space_piece(match, cut)} ", text)


def _looks_japanese(text: str) -> bool:
    """Whether it has kana, or more characters of Japan's standard set than of either Chinese one."""
    han = "".join(re.findall(f"[{_HAN}]+", text))
    japanese, *chinese = (len(han.encode(standard, "ignore")) for standard in ("shift_jis", "gb2312", "big5"))
    return japanese > max(chinese) or re.search(f"[{_KANA}]", text) is not None


def _space_piece(match: re.Match[str], cut: Callable[[str], Iterable[str]]) -> str:
    if match["mention"]:
        return match[0]
    tagged = match["topic"] or match["tag"]
    if not tagged:
        return " ".join(cut(match[0]))
    words = re.sub(f"[{_UNSPACED}]+", lambda run: f" {' '.join(cut(run[0]))} ", tagged.replace("_", " ")).split()
    tag = "#" + "".join(re.findall(LETTER, tagged))
    return " ".join([tag, *words]) if len(words) > 1 else tag


def _chinese_words(run: str) -> Iterable[str]:
    if re.search(f"[^{_HAN}]", run):
        return _icu_words(run)
    import rjieba  # loads its dictionary

    words = rjieba.cut(plain := simplified(run))
    if plain == run:
        return words
    ends = accumulate(map(len, words), initial=0)
    return [run[start:end] for start, end in pairwise(ends)]


def _icu_words(run: str) -> Iterable[str]:
    from icu4py.breakers import WordBreaker

    return WordBreaker(run, "und")
