"""The parameters of every detector that concern text. `TextRules.of` documents them in full."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from helpers.core.options import option
from helpers.text.languages import language_code
from helpers.text.rules import TextRules


@dataclass(eq=False, kw_only=True)
class TextOptions:
    language: str | None = option(
        None, "the language of all posts, like fr; by default each post's is found", "CODE", verify=language_code
    )
    stop_words: str | Path | Collection[str] | None = option(None, "more words that are never keywords", "FILE")

    def text_rules(self) -> TextRules:
        return TextRules.of(self.language, self.stop_words)
