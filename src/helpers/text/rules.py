"""What a user can choose about the handling of text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from helpers.core.errors import InputError
from helpers.text.cleaning import lower_case, normalise
from helpers.text.languages import language_code

# Raised whenever the same text may get other tokens, keywords or copy keys. Whoever stores those records it.
TEXT_VERSION = 2


@dataclass(frozen=True)
class TextRules:
    """`language` is the code of every post's language, or None to find each post's. `stop_words` add to its own.

    `usual` holds the languages that win when a post's words leave doubt, the commonest first. If it is None,
    `tokenize` finds them in its texts, and the tokens' rules hold them. Once it is set, a post's tokens depend on no
    other post.
    """

    language: str | None = None
    stop_words: frozenset[str] = frozenset()
    usual: tuple[str, ...] | None = None

    @classmethod
    def of(cls, language: str | None = None, stop_words: str | PathLike | Iterable[str] | None = None) -> TextRules:
        """The rules for what a user gave.

        Parameters
        ----------
        language : str, optional
            An ISO 639-1 code such as "fr". By default each post's language is found.
        stop_words : path or iterable of str, optional
            More words that are never keywords, or a UTF-8 file of them, parted by white space or commas.
        """
        if isinstance(stop_words, str | PathLike):
            stop_words = _read_words(Path(stop_words))
        language = None if language is None else language_code(language)
        written = lower_case(normalise(" ".join(map(str, () if stop_words is None else stop_words))))
        return cls(language, frozenset(re.findall(r"[^\s,#]+", written)))

    def is_usual(self, language: str) -> bool:
        """Whether this language is the one given, a usual one, or English, which is read in any case."""
        return language in ("en", self.language, *(self.usual or ()))


DEFAULT_RULES = TextRules()


def _read_words(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split()
    except OSError as error:
        raise InputError(f"{path}: cannot read the stop words: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}, byte {error.start}: the stop words are not UTF-8 text") from error
