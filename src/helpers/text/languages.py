"""The languages that have word lists, a stemmer or word breaks, by script. Codes are those of ISO 639-1."""

import re
from typing import NamedTuple

from helpers.core.errors import check_choice


class Script(NamedTuple):
    letters: str  # a character class of RE2
    found: tuple[str, ...]  # the languages that are told apart by their words; the first one wins a tie
    given: tuple[str, ...] = ()  # those that have no word frequencies, and are used only when the user names them


def _script(letters: str, found: str, given: str = "") -> Script:
    return Script(f"[{letters}]", tuple(found.split()), tuple(given.split()))


SCRIPTS = (
    _script(
        r"\p{Latin}",
        "en es pt fr de it tr id nl pl tl sv vi ro cs hu fi da no ca hr sk sl lt lv is",
        "af br eo et eu ga gl ha ku la ms so st sw yo zu",
    ),
    _script(r"\p{Cyrillic}", "ru uk bg mk", "sr"),
    _script(r"\p{Arabic}", "ar fa ur"),
    _script(r"\p{Han}\p{Hiragana}\p{Katakana}", "zh ja"),
    _script(r"\p{Hangul}", "ko"),
    _script(r"\p{Devanagari}", "hi", "mr ne"),
    _script(r"\p{Thai}", "th"),
    _script(r"\p{Greek}", "el"),
    _script(r"\p{Hebrew}", "he", "yi"),
    _script(r"\p{Bengali}", "bn"),
    _script(r"\p{Tamil}", "ta"),
    _script(r"\p{Gujarati}", "gu"),
    _script(r"\p{Armenian}", "hy"),
    _script(r"\p{Lao}", "lo"),
    _script(r"\p{Khmer}", "km"),
    _script(r"\p{Myanmar}", "my"),
)
LATIN = SCRIPTS[0]
UNKNOWN = "und"  # the language of a post without a word, or in another script
LANGUAGES = (UNKNOWN, *(language for script in SCRIPTS for language in script.found + script.given))


def script_of(language: str) -> Script:
    return next(script for script in SCRIPTS if language in script.found + script.given)


def language_code(given: str) -> str:
    """The checked code of a language that a user named.

    >>> language_code("pt-BR")
    'pt'
    """
    code = re.split("[-_]", str(given).lower())[0]
    check_choice("language", code, sorted(set(LANGUAGES) - {UNKNOWN}))
    return code
