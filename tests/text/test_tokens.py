import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from helpers.core.errors import InputError
from helpers.text import vectors
from helpers.text.copies import copy_groups, copy_keys, fold_copies, is_retweet
from helpers.text.keywords import has_keywords, keyword_matrix
from helpers.text.movers import movers_distance
from helpers.text.names import find_names, find_names_with_spacy
from helpers.text.tokenizer import _TOKEN, tokenize
from helpers.text.vectors import unit_rows, word_vectors


def spelt(tokens):
    return [tokens.forms.take(ids).tolist() for ids in np.split(tokens.ids, tokens.indptr[1:-1])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6.9 quake, well-known", ["6.9", "quake", ",", "well", "known"]),
        ("@ana@elm.social wrote to a@b.org", ["@ana@elm.social", "wrote", "to", "|"]),
        ("河水决堤了 回复@小林:", ["河水", "决堤", "了", "回复", "@小林", ":"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("𝐁𝐨𝐥𝐝 it’s", ["Bold", "it's"]),
        ("see https://x.org/a?b=c河水", ["see", "|", "河水"]),
        ("WWW.x.org www... Pic.twitter.com/a", ["|", "|", "|"]),
        ("", []),
    ],
)
def test_tokens(text, expected):
    assert spelt(tokenize([text])) == [expected]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("aUSé1_#@.,:;!?)\"'- \xa0", max_size=16))
def test_plain_words_are_split_as_the_pattern_splits_them(text):
    assert spelt(tokenize([text])) == [_TOKEN.findall(text)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=30))
def test_words_are_forms_in_lower_case_without_their_signs(text):
    tokens = tokenize([f"{text} #ΟΔΟΣ @Ana's İz"])
    lower = [form.replace("İ", "i").lower() for form in tokens.forms.tolist()]
    assert tokens.words.tolist() == [form.lstrip("#@").removesuffix("'s") for form in lower]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_a_posts_tokens_do_not_depend_on_the_other_posts(texts):
    together = tokenize(texts + texts[:1])
    assert spelt(together) == [spelt(tokenize([text]))[0] for text in texts + texts[:1]]
    assert has_keywords(together).tolist() == (keyword_matrix(together)[0].sum(axis=1) > 0).tolist()
    assert set(find_names(together)["post"]) <= set(range(len(together)))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("aAb#@ é.", max_size=12), min_size=1, max_size=5), st.text(max_size=30))
def test_trimmed_tokens_have_the_keywords_of_their_texts_alone(texts, other):
    trimmed, alone = tokenize([other, *texts]).take(np.arange(len(texts)) + 1).trimmed(), tokenize(texts)
    assert spelt(trimmed) == spelt(alone) and sorted(trimmed.words.tolist()) == sorted(alone.words.tolist())
    (found, words), (expected, expected_words) = keyword_matrix(trimmed), keyword_matrix(alone)
    assert words.equals(expected_words) and np.array_equal(found.toarray(), expected.toarray())


def test_keywords_are_stems_shown_in_their_commonest_spelling():
    matrix, words = keyword_matrix(tokenize(["Flooding!", "the #floods", "floods sent"]))
    assert words.to_numpy().tolist() == [["flood", "floods"], ["sent", "sent"]]
    assert matrix.toarray().tolist() == [[1, 0], [1, 0], [1, 1]]


def test_a_retweet_that_was_cut_off_is_a_copy_unless_its_opening_is_ambiguous():
    opening = "one two three four five six seven eight nine ten eleven"
    texts = [f"{opening} twelve", f"RT @ana: {opening} twe…"]
    assert is_retweet(tokenize(texts)).tolist() == [False, True]
    assert copy_groups(tokenize(texts)).tolist() == [0, 0]
    assert copy_groups(tokenize([*texts, f"{opening} twenty"])).tolist() == [0, 1, 2]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["Dam", "dam!", "fire", "the"]), st.booleans(), st.integers(0, 15)), min_size=1)
)
def test_copies_fold_as_a_loop_over_the_posts_folds_them(posts):
    times = np.cumsum([silence for _, _, silence in posts])
    expected, latest = [], {}
    for (text, retweet, _), time in zip(posts, times, strict=True):
        instance, last = latest.get(word := text.lower().strip("!"), (None, None))
        if instance is None or (time - last > 10 and not retweet):
            instance = max(expected, default=-1) + 1
        latest[word] = instance, time
        expected.append(-1 if word == "the" else instance)
    keys = copy_keys(tokenize([f"RT @ana: {text}" if retweet else text for text, retweet, _ in posts]))
    assert fold_copies(keys, times, 10).tolist() == expected


def test_a_post_shares_its_opening_key_with_a_retweet_that_was_cut_off():
    opening = "one two three four five six seven eight nine ten eleven"
    keys = copy_keys(tokenize([f"{opening} twelve", f"RT @ana: {opening} twe…", "one two", "One, two!", "one"]))
    assert np.unique(keys.opening, return_counts=True)[1].max() == 2
    assert keys.opening[0] == keys.opening[1] and keys.opening[2] == keys.opening[3]


def test_names_by_capitals_tags_list_and_jieba():
    texts = [
        "Flood hits Port Elm on Monday, says Ana Bell #storm",
        "Flood Waters Rise Over Every Road Tonight",
        "the Bank of Elm is shut",
        "北京下雨",
    ]
    found = find_names(tokenize(texts), known=["bank of elm", "shut"])
    assert found.to_numpy().tolist() == [
        [0, "port elm", "name"],
        [0, "ana bell", "name"],
        [0, "storm", "hashtag"],
        [2, "bank of elm", "name"],
        [3, "北京", "place"],
    ]


def test_a_missing_spacy_model_is_an_error_and_not_a_fallback():
    with pytest.raises(InputError, match="spacy:no_such_model"):
        find_names_with_spacy(["text"], "no_such_model")


def test_spacy_names_are_typed(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("en")
    patterns = [{"label": "GPE", "pattern": "Port Elm"}, {"label": "DATE", "pattern": "Monday"}]
    pipeline.add_pipe("entity_ruler").add_patterns(patterns)
    pipeline.to_disk(tmp_path)
    found = find_names_with_spacy(["nothing", "Port Elm on Monday"], str(tmp_path))
    assert found.to_numpy().tolist() == [[1, "port elm", "place"]]


def test_vectors_put_related_words_together():
    doctor, hospital, guitar = unit_rows(word_vectors(["doctor", "hospital", "guitar"]))
    assert doctor @ hospital > doctor @ guitar + 0.2


def test_a_words_vector_is_the_sum_of_the_pieces_that_it_has_alone():
    words = ["flood", "Velmora", "2-1", "port elm", "café", "🔥", "a" * 70] * 30
    tokenizer, table = vectors._model()
    alone = [table[tokenizer.encode(word, add_special_tokens=False).ids].sum(axis=0, dtype=float) for word in words]
    np.testing.assert_allclose(word_vectors(words), alone, atol=1e-4)


def test_movers_distance_is_the_transport_programme():
    random = np.random.default_rng(0)
    left, right = unit_rows(random.normal(size=(4, 6))), unit_rows(random.normal(size=(3, 6)))
    cost = np.linalg.norm(left[:, None] - right, axis=2)
    margins = np.vstack([np.kron(np.eye(4), np.ones(3)), np.kron(np.ones(4), np.eye(3))])
    best = linprog(cost.ravel(), A_eq=margins, b_eq=[1 / 4] * 4 + [1 / 3] * 3)
    assert movers_distance(left, right) == pytest.approx(best.fun)
