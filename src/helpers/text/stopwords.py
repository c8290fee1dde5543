"""Words that say nothing about what happened.

Library lists also hold words that can be the news: "fire", "second", "half", "Moscow". So of a language's list we take
only the words that are very common in its everyday text. English has a short list of our own.
"""

from functools import cache

from helpers.text.cleaning import normalise
from helpers.text.wordlists import COMMON, word_list

_ENGLISH = """
a about above after again against ain't all almost also although always am among an and another any anyone anything
are aren't around as at be because been before being between both but by can can't cannot cant could couldn't did
didn't didnt do does doesn't doesnt doing don't dont during each either else even ever every everyone everything few
for from get gets getting gonna got had hadn't has hasn't have haven't having he he'd he'll her here hers herself hes
him himself his how however i i'd i'll i'm i've if im in into is isn't isnt it it'll its itself ive just let many may
me might more most much must my myself neither no nor not now of off oh ok okay on once only onto or other others our
ours ourselves out over own per quite rather really same shall she she'd she'll should shouldn't since so some someone
something still such than that thats the their theirs them themselves then there these they they'd they'll they're
they've this those though through thus to too toward towards under until up upon us very wanna was wasn't we we'd we'll
we're we've were weren't what whats when where whether which while who whom whose why will with within without won't
would wouldn't ya yeah yet you you'd you'll you're you've your youre yours yourself
"""
_PLATFORM = "amp haha hahaha htt http https lmao lol mt omg rt ur via 哈哈 哈哈哈 转发 微博 网页 链接 全文 超话"

PLATFORM_WORDS = frozenset(_PLATFORM.split())  # in posts of any language
STOP_WORDS = frozenset(_ENGLISH.split()) | PLATFORM_WORDS

# Rarities, as in `wordlists`.
LISTED_RAREST = 360  # a word of the library's list is a stop word if it is commoner than this
ALWAYS_RAREST = 240  # and so is any word that is commoner than this; the names of countries come just after
SHORT_RAREST = 275  # or than this, if it is short: three letters, or one character where that is a syllable
QUOTED_LEAD = 150  # and an English one that is this much commoner in English: French keeps its "but", a goal


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's stop words, spelt as by `listed_spellings`.

    >>> [word in stop_words("fr") for word in ["pour", "the", "but", "incendie"]]
    [True, True, False, False]
    """
    if language == "en":
        return STOP_WORDS
    import stopwordsiso  # reads the lists of all its languages

    listed = set(normalise(" ".join(stopwordsiso.stopwords(language))).casefold().split())
    own, english = word_list(language, COMMON), word_list("en", COMMON)
    if not own:
        return PLATFORM_WORDS | listed
    short = 1 if language in ("zh", "ja", "ko") else 3
    return PLATFORM_WORDS.union(
        (word for word in listed if own.get(word, COMMON) < LISTED_RAREST and word[0].isalpha()),
        (word for word, rarity in own.items() if rarity < ALWAYS_RAREST and word[0].isalpha()),
        (word for word, rarity in own.items() if rarity < SHORT_RAREST and len(word) <= short and word[0].isalpha()),
        (word for word in STOP_WORDS if own.get(word, COMMON) - english.get(word, COMMON) > QUOTED_LEAD),
    )
