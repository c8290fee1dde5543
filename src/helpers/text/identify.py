"""Each post's language: its script, and among the languages of one script, naive Bayes on their common words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.text.languages import LANGUAGES, SCRIPTS, Script, script_of
from helpers.text.stopwords import PLATFORM_WORDS
from helpers.text.tokens import MENTION, WORD, Tokens, like
from helpers.text.wordlists import common_words, listed_spellings

# Scores are in the unit of a word's rarity (see `wordlists`): a lead of 100 is odds of ten to one.
CLEAR_LEAD = 200  # over the second-best language; only such posts show which languages are usual
USUAL_SHARE, USUAL_POSTS = 0.05, 3  # a usual language has at least this share of those posts, and this many
MAIN_PRIOR = 250  # for the script's most usual language
USUAL_PRIOR = 125  # for its other usual ones, and for its first one in any case
_HASHTAG_WEIGHT = 0.01  # of a word, in choosing a post's script: hashtags decide only in a post without words
_NO_SCRIPT = len(SCRIPTS)


def with_languages(tokens: Tokens) -> Tokens:
    """The same tokens with each post's language, over forms that are each a spelling in one language.

    A word in another script than the rest of its post gets a language of its own script.
    """
    rules, scripts = tokens.rules, _form_scripts(tokens)
    token_scripts = scripts[tokens.ids]
    present = [number for number in np.unique(scripts).tolist() if number != _NO_SCRIPT]
    given = script_of(rules.language) if rules.language else None
    open_scripts = [n for n in present if len(SCRIPTS[n].found) > 1 and SCRIPTS[n] != given]
    scored = {n: _scores(tokens, scripts == n, SCRIPTS[n].found) for n in open_scripts}
    if rules.usual is None:
        usual = [language for n, (_, scores) in scored.items() for language in _usual(scores, SCRIPTS[n].found)]
        rules = replace(rules, usual=tuple(usual))

    of_token, of_post = np.zeros(len(tokens.ids), np.uint8), np.zeros(len(tokens), np.uint8)
    most = np.zeros(len(tokens))
    weights = np.where(_telling(tokens), 1, _HASHTAG_WEIGHT)
    for number in present:
        script = SCRIPTS[number]
        prior = _prior(script, rules.usual or ())
        places = np.array([LANGUAGES.index(language) for language in script.found], np.uint8)
        chosen = np.full(len(tokens), LANGUAGES.index(rules.language) if script == given else places[prior.argmax()])
        if number in scored:
            posts, scores = scored[number]
            chosen[posts] = places[(scores + prior).argmax(axis=1)]
        at = np.flatnonzero(token_scripts == number)
        of_token[at] = chosen[tokens.posts[at]]
        amount = np.bincount(tokens.posts[at], weights[tokens.ids[at]], len(tokens))
        of_post[amount > most] = chosen[amount > most]
        most = np.maximum(most, amount)
    if rules.language:
        of_post[:] = LANGUAGES.index(rules.language)
    return _split_forms(replace(tokens, rules=rules, post_languages=of_post), of_token)


def _telling(tokens: Tokens) -> np.ndarray:
    """For each form, whether it says something about its post's language."""
    return (tokens.kinds == WORD) & ~tokens.words_in(PLATFORM_WORDS)


def _form_scripts(tokens: Tokens) -> np.ndarray:
    """Each word's and hashtag's place in `SCRIPTS`. One that mixes Latin with another script has the other."""
    worded = tokens.kinds < MENTION
    scripts = np.where(worded & tokens.forms_like("[A-Za-z]"), 0, _NO_SCRIPT).astype(np.uint8)
    left = np.flatnonzero(worded & ~np.asarray(pc.string_is_ascii(tokens.forms)))
    scripts[left[like(tokens.forms.take(left), SCRIPTS[0].letters)]] = 0
    left = left[like(tokens.forms.take(left), r"[^\p{Latin}\PL]")]
    for number, script in list(enumerate(SCRIPTS))[1:]:
        if len(left):
            found = like(tokens.forms.take(left), script.letters)
            scripts[left[found]], left = number, left[~found]
    return scripts


def _scores(tokens: Tokens, in_script: np.ndarray, languages: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The posts that hold a common word of these languages, and those posts x languages: their log likelihoods."""
    forms = np.flatnonzero(in_script & _telling(tokens))
    known, table = common_words(languages)
    words = tokens.words.take(forms).to_pylist()
    # A word counts as it is written and as the script's first language lists it: traditional Chinese is not Japanese.
    spelt = [words, listed_spellings(words, languages[0])]
    rows = np.array([known.get_indexer(np.array(spellings, object)) for spellings in spelt])
    forms, rows = forms[rows.max(axis=0) >= 0], rows[:, rows.max(axis=0) >= 0]
    evidence = (table[rows] * (rows >= 0)[:, :, None]).max(axis=0)
    evidence[tokens.forms_like(r"^\p{Lu}")[forms]] //= 2  # it may be a name, and those travel
    row_of_form = np.full(len(tokens.forms), -1)
    row_of_form[forms] = np.arange(len(forms))

    rows = row_of_form[tokens.ids]
    posts, rows = tokens.posts[rows >= 0], rows[rows >= 0]
    starts = np.flatnonzero(np.diff(posts, prepend=-1))
    sums = [np.add.reduceat(column.take(rows), starts, dtype=np.int32) for column in evidence.T.astype(np.int32)]
    return posts[starts], np.column_stack(sums)


def _usual(scores: np.ndarray, languages: Sequence[str]) -> list[str]:
    """The languages of a fair share of the posts that leave no doubt, the commonest first."""
    clear = np.count_nonzero(scores > scores.max(axis=1, keepdims=True) - CLEAR_LEAD, axis=1) == 1
    counts = np.bincount(scores.argmax(axis=1)[clear], minlength=len(languages))
    least = max(USUAL_SHARE * counts.sum(), USUAL_POSTS)
    return [languages[n] for n in np.argsort(-counts, kind="stable") if counts[n] >= least]


def _prior(script: Script, usual: Sequence[str]) -> np.ndarray:
    places = [script.found.index(language) for language in usual if language in script.found]
    prior = np.zeros(len(script.found), np.int32)
    prior[[0, *places]] = USUAL_PRIOR
    prior[places[:1]] = MAIN_PRIOR
    return prior


def _split_forms(tokens: Tokens, of_token: np.ndarray) -> Tokens:
    """One form for each pair of a spelling and a language that occurs."""
    ids, pairs = pd.factorize(tokens.ids * np.int64(len(LANGUAGES)) + of_token)
    forms, languages = tokens.forms.take(pairs // len(LANGUAGES)), (pairs % len(LANGUAGES)).astype(np.uint8)
    turkish = languages == LANGUAGES.index("tr")
    if turkish.any():
        forms = pc.replace_with_mask(forms, turkish, _turkish_forms(forms.filter(turkish)))
    return Tokens(tokens.indptr, ids.astype(np.int32), forms, languages, tokens.post_languages, tokens.rules)


def _turkish_forms(forms: pa.Array) -> pa.Array:
    """Without the endings that follow a name's apostrophe (Ankara'da), and with ı for an I that begins no word."""
    return pc.replace_substring_regex(pc.replace_substring_regex(forms, "'.*", ""), "([^#])I", r"\1ı")
