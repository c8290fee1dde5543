"""Words -> stems: by the Snowball stemmers, and for Japanese and Korean by dropping the endings."""

import re
import unicodedata
from functools import cache

import Stemmer

from helpers.text.languages import LATIN
from helpers.text.wordlists import COMMON, UNLISTED, listed_spellings, word_list

LONGEST_WORD = 60  # letters; a longer one is no word of any language, and stays as it is
KOREAN_ENDING_RAREST = 330  # see `wordlists`; Korean's list counts particles and endings as words
_LONGEST_ENDING = 3  # syllables
_ACCENT = re.compile("[\u0300-\u036f]")
_HIRAGANA = "".join(map(chr, range(0x3041, 0x3097)))


def stem_words(words: list[str], language: str, *, usual: bool = True) -> list[str]:
    """The stems of lower-case words. Those of names and hashtags are the same in all languages of the Latin script.

    For a language that is not `usual` in the posts, only the start of its word list is read.

    >>> stem_words(["inundaciones", "inundación", "méxico", "velmora"], "es")
    ['inund', 'inund', 'mexico', 'velmora']
    """
    if language == "ja":
        return [word.rstrip(_HIRAGANA) or word for word in words]
    if language == "zh":
        return listed_spellings(words, language)
    if language == "ko":
        return korean_stems(words)
    if language not in LATIN.found + LATIN.given or language == "vi":  # whose accents are all that tells words apart
        return _snowball(words, language)
    stems = _without_accents(words)
    if language != "en":
        # Only a language's own words go by its stemmer: English does not list them, and it lists them or their stems.
        own, english = word_list(language, UNLISTED if usual else COMMON), word_list("en")
        native = _snowball(words, language)
        again = _snowball(native, language) if language == "tr" else native  # its stemmer may leave an ending
        for n, (word, stem) in enumerate(zip(words, _without_accents(again), strict=True)):
            if stems[n] not in english and (not own or word.casefold() in own or native[n] in own):
                stems[n] = stem
    return _snowball(stems, "en")  # last for all, so that "hospitales" meets "hospital", which English lists


def korean_stems(words: list[str]) -> list[str]:
    """Endings are dropped until a listed word is left, or two syllables of an unlisted one.

    >>> korean_stems(["화재가", "화재로", "발생했습니다"])
    ['화재', '화재', '발생']
    """
    return [_korean_stem(word, word_list("ko")) for word in words]


def _korean_stem(word: str, listed: dict[str, int]) -> str:
    while word not in listed and len(word) <= LONGEST_WORD:
        endings = [word[-n:] for n in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1)]
        common = [end for end in endings if listed.get(end, KOREAN_ENDING_RAREST) < KOREAN_ENDING_RAREST]
        stems = [word.removesuffix(end) for end in common if not end.isascii()]
        stems = [stem for stem in stems if stem in listed] or [stem for stem in stems if len(stem) > 1]
        if not stems:
            break
        word = max(stems, key=len) if stems[0] in listed else stems[0]
    return word


def _snowball(words: list[str], language: str) -> list[str]:
    if not _has_stemmer(language):
        return words
    stem = Stemmer.Stemmer(language, 0).stemWord  # a new one, as threads cannot share it
    return [(stem(word) or word) if len(word) <= LONGEST_WORD else word for word in words]


@cache
def _has_stemmer(language: str) -> bool:
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return False
    return True


def _without_accents(words: list[str]) -> list[str]:
    apart = unicodedata.normalize("NFD", " ".join(words))
    return _ACCENT.sub("", apart).replace("ı", "i").split(" ") if words else []
