"""A page's content without the names of accounts, the ids of posts, or the links that lead to either.

Pseudonyms are numbered in order of appearance, so that nothing in them depends on the names.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts
from helpers.core.progress import progress
from helpers.report.explorer.content import Content

CROWD = 5  # what this many authors have in common points to none of them
SHORTEST_NAME, SHORTEST_ID = 3, 8  # shorter ones stand in a text by chance
_LONGEST = 40  # words of a name, where each letter of a script without spaces is a word
LINK, NAME, OTHER = "[link]", "[name]", "(other)"

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_LETTER = "[\\w\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}]){_LETTER})+")
# The address of a page, of an account or of a mailbox.
_ADDRESS = re.compile(
    r"(?<![a-z0-9.+_-])(?:[a-z0-9.+_-]+(?::/|\.[a-z]{2,}/)|www\.|did:|(?<!@)[\w.+-]{1,64}@[\w-]+\.)[!-~]+", re.I | re.A
)
_ADDRESS_SIGNS = ("/", "@", "www.", "did:")
# A handle, and the next words in case they belong to an author's name.
_MENTION = re.compile(
    rf"""(?:[@＠]|(?<![A-Za-z0-9])u/)
    ([A-Za-z0-9_]+(?=[\u0e00-\u0eff\u3040-\u30ff\uac00-\ud7a3])  # Thai, Japanese and Korean run on without a space
    |{_LETTER}+(?:[.@-]{_LETTER}+)*)
    (?=((?:[ ]{_LETTER}+){{0,3}}))""",
    re.VERBOSE,
)

Words = tuple[str, ...]


class Pseudonyms:
    """Replaces the names that occur in one page's posts, in any text of that page."""

    def __init__(self, content: Content) -> None:
        self._content, self._numbers = content, dict[str, int]()
        posts = content.posts
        authors = content.facets["user"] if "user" in content.facets else pd.Series(index=posts.index, dtype="str")
        self._authors = authors.map(self._pseudonym, na_action="ignore").astype("str")
        self._voices = self._authors.fillna(posts["copy"].astype("str"))  # without an author, each text counts as one
        self._marked = {text: self._without_handles(text) for text in progress(posts["text"].unique(), "Pseudonyms")}

        names = [name for name in self._numbers if len(name) >= SHORTEST_NAME]
        names += posts["id"][posts["id"].str.len() >= SHORTEST_ID].tolist()
        self._names = {tuple(_WORD.findall(name.lower())) for name in names} - {()}
        self._beginnings = {name[:count] for name in self._names for count in range(1, min(len(name), _LONGEST) + 1)}
        self._names -= self._everyday_words()

    def text(self, text: str) -> str:
        """The text with pseudonyms for mentions, and with marks for links and for names that lack their @."""
        text = self._marked.get(text) or self._without_handles(text)
        for start, stop, _ in reversed(list(self._bare_names(text))):
            text = text[:start] + NAME + text[stop:]
        return text

    def content(self) -> Content:
        """The content with nothing left of the names."""
        old = self._content
        numbers = pd.Series(np.arange(1, len(old.posts) + 1), old.posts["id"]).astype("str")
        posts = old.posts.assign(id=numbers.array, text=self._texts(old.posts["text"]))
        facets = old.facets.apply(lambda values: self._authors if values.name == "user" else self._common(values))
        said = posts["text"].str.casefold().groupby(posts["event"]).agg("\n".join)
        events = self._described(old.events, said.reindex(old.events["event"]))
        said_in_stories = said.groupby(old.events.set_index("event").get("story", {})).agg("\n".join)
        return replace(
            old,
            posts=posts,
            facets=facets,
            events=events.assign(source_post_id=numbers.reindex(events["source_post_id"]).array),
            stories=self._described(old.stories, said_in_stories.reindex(old.stories["story"])),
            links=self._described(old.links, said.reindex(old.links["target"])),
        )

    def _pseudonym(self, name: str) -> str:
        return f"anon{self._numbers.setdefault(name.lower().removeprefix('@'), len(self._numbers) + 1)}"

    def _without_handles(self, text: str) -> str:
        if any(sign in text.lower() for sign in _ADDRESS_SIGNS):
            text = _ADDRESS.sub(LINK, text)
        parts, done = [], 0
        for mention in _MENTION.finditer(text):
            words = (mention[1] + mention[2]).split(" ")
            longer = (" ".join(words[:count]) for count in range(len(words), 1, -1))
            name = next((name for name in longer if name.lower() in self._numbers), mention[1])
            parts += [text[done : mention.start()], "@", self._pseudonym(name)]
            done = mention.start(1) + len(name)
        return "".join([*parts, text[done:]])

    def _bare_names(self, text: str) -> Iterator[tuple[int, int, Words]]:
        """The start, end and words of each name in a text whose mentions and links are already replaced."""
        found, done = list(_WORD.finditer(text)), 0
        words = tuple(word[0].lower() for word in found)
        for first, word in enumerate(found):
            name, stop = Words(), first + 1
            while stop <= len(words) and words[first:stop] in self._beginnings:
                name = words[first:stop] if words[first:stop] in self._names else name
                stop += 1
            if not name or word.start() < done:
                continue
            if not (text.endswith("@", 0, word.start()) or text.endswith(LINK, 0, word.end() + 1)):
                done = found[first + len(name) - 1].end()
                yield word.start(), done, name

    def _everyday_words(self) -> set[Words]:
        """Names such as "goal" or "Brazil", which a crowd writes as plain words. Hiding those would hide the news."""
        writers, originals = defaultdict(set), firsts(self._content.posts["copy"].to_numpy())
        for text, voice in zip(self._content.posts["text"].iloc[originals], self._voices.iloc[originals], strict=True):
            for _, _, name in self._bare_names(self._marked[text]):
                if all("_" not in word and (word.isdecimal() or not re.search(r"\d", word)) for word in name):
                    writers[name].add(voice)
        return {name for name, voices in writers.items() if len(voices) >= CROWD}

    def _texts(self, texts: pd.Series) -> pd.Series:
        return texts.map({text: self.text(text) for text in texts.dropna().unique()}).astype("str")

    def _common(self, values: pd.Series) -> pd.Series:
        """A column with only the values that a crowd shares: a rarer one, like a count of followers, names a person."""
        values = values.astype("str").fillna("")
        accounts = pd.Series(values[values != ""].unique()).str.lower().str.removeprefix("@").isin(list(self._numbers))
        if accounts.mean() > 0.5:  # such as the authors who were retweeted
            return values.map(lambda name: name and self._pseudonym(name)).astype("str")
        is_id = values.str.contains(rf"\d{{{SHORTEST_ID}}}")
        return self._texts(values.mask(is_id | (self._voices.groupby(values).transform("nunique") < CROWD), OTHER))

    def _described(self, table: pd.DataFrame, said: pd.Series) -> pd.DataFrame:
        """A table with its titles replaced, and with only those words that each row's posts still hold."""
        columns = {"title": self._texts(table["title"])} if "title" in table else {}
        for name, separator in (("keywords", " "), ("shared", " "), ("entities", "; ")):
            if name in table:
                rows = zip(table[name].str.split(separator), said.fillna(""), strict=True)
                kept = [separator.join(word for word in words if word.casefold() in text) for words, text in rows]
                columns[name] = pd.Series(kept, table.index, "str")
        return table.assign(**columns)
