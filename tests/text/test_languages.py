from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.core.errors import InputError
from helpers.datasets import load_event_days, on_disk
from helpers.text.everyday import everyday_frequency
from helpers.text.keywords import keyword_matrix
from helpers.text.languages import LANGUAGES, SCRIPTS
from helpers.text.names import find_names
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.stopwords import stop_words
from helpers.text.tokenizer import tokenize
from helpers.text.wordlists import word_list

FRENCH = pd.read_csv(Path(__file__).parent / "cases/lang_fr.csv")["text"].tolist()

# Each language: a post, words of it that are keywords, and words of it that are not.
POSTS = {
    "en": ("There is a fire in the port and the smoke is everywhere", "fire port smoke", "there the and"),
    "fr": ("Il y a un incendie dans l'entrepôt et c'est grave", "incendie entrepôt", "dans est l'entrepôt"),
    "de": ("Die Feuerwehr ist bei dem Brand und der Rauch ist überall", "feuerwehr brand rauch", "die ist bei"),
    "es": ("Hay un incendio en el puerto y los bomberos ya están", "incendio puerto bomberos", "hay los están"),
    "pt": ("Há um incêndio no porto e os bombeiros já estão lá", "incêndio porto bombeiros", "um os estão"),
    "it": ("C'è un incendio nell'ospedale e non si vede più il porto", "incendio ospedale", "non nell più"),
    "nl": ("Er is een brand in de haven en het is niet voorbij", "brand haven", "een het niet"),
    "tr": ("Ankara'da bir yangın var ve duman çok yoğun", "ankara yangın duman", "bir ve çok ankara'da"),
    "id": ("Ada kebakaran di pelabuhan dan asapnya sangat tebal", "kebakaran pelabuhan", "ada di dan"),
    "ru": ("В порту горит склад и дым уже над городом", "порту склад дым", "уже над"),
    "uk": ("У порту горить склад, і це вже не перша пожежа", "склад пожежа", "це вже"),
    "el": ("Μεγάλη πυρκαγιά στο λιμάνι της πόλης", "πυρκαγιά λιμάνι", "στο της"),
    "ar": ("هناك حَرِيق في الميناء بعد الانفجار", "حريق الميناء الانفجار", "في بعد هناك"),
    "fa": ("انفجار در بندر است و دود را از دور می بینیم", "انفجار بندر دود", "در است را"),
    "he": ("יש שריפה בנמל של העיר", "שריפה", "יש של"),
    "hi": ("बंदरगाह के गोदाम में आग लगी है", "बंदरगाह गोदाम आग", "के में है"),
    "ta": ("துறைமுகத்தில் ஒரு விபத்து", "விபத்து", "ஒரு"),
    "th": ("เกิดไฟไหม้ที่โกดังและน้ำท่วมในเมือง", "โกดัง เมือง น้ำ", "ที่ และ ใน"),
    "ko": ("항구에서 화재가 났고 그리고 연기가 많다", "항구에서 화재가", "그리고"),
    "ja": ("オストレビクの電車はストライキで動いていません", "オストレビク 電車 ストライキ", "の は せん"),
    "zh": ("港口的仓库发生了火灾", "港口 仓库 火灾", "的 了"),
}


def keywords(texts, rules=DEFAULT_RULES, column="name"):
    matrix, words = keyword_matrix(tokenize(texts, rules))
    return [set(words[column][row > 0]) for row in matrix.toarray()]


def test_each_post_of_a_mixed_input_gets_its_language():
    texts = [text for text, _, _ in POSTS.values()]
    assert tokenize([*texts, "http://x.org 12", "የእሳት አደጋ"]).languages.tolist() == [*POSTS, "und", "und"]


@pytest.mark.parametrize("language", POSTS)
def test_a_language_has_its_own_word_breaks_and_stop_words(language):
    text, meant, stopped = POSTS[language]
    (found,) = keywords([text], column="label")
    assert found >= set(meant.split()) and not found & set(stopped.split())


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("fr", "inondation inondations l'inondation #Inondations"),
        ("fr", "éclipse eclipse"),
        ("de", "Überschwemmung Überschwemmungen"),
        ("es", "hospital hospitales"),
        ("tr", "yangın yangınları YANGIN"),
        ("ru", "забастовка забастовке забастовки"),
        ("ar", "انفجار الانفجار بالانفجار"),
        ("hi", "हड़ताल हड़तालों"),
        ("ko", "화재 화재가 화재로"),
        ("ko", "벨모라 벨모라에서 벨모라의"),
        ("ja", "消した 消します"),
        ("zh", "火灾 火災"),
    ],
)
def test_the_forms_of_a_word_are_one_keyword(language, words):
    first, *others = keywords(words.split(), TextRules.of(language))
    assert len(first) == 1 and all(other == first for other in others)


def test_names_and_hashtags_are_the_same_keywords_in_any_language():
    shared = " Velmora Obama México Paris #tacloban"
    (expected,) = keywords([shared])
    found = keywords([text + shared for text, _, _ in POSTS.values()])
    assert len(expected) == 5 and all(post >= expected for post in found)


def test_a_short_post_takes_the_language_of_the_others_and_a_clear_one_keeps_its_own():
    tokens = tokenize([*FRENCH, "But !", "Messi", POSTS["en"][0]])
    assert tokens.rules.usual == ("fr",) and tokens.languages[-3:].tolist() == ["fr", "fr", "en"]
    assert keywords([*FRENCH, "But !"])[-1] == {"but"} and keywords(["But !"]) == [set()]


_WORDS = [word for text, _, _ in POSTS.values() for word in text.split()] + ["#ElmFire", "@ana", "!"]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(_WORDS), max_size=6).map(" ".join), min_size=2, max_size=5))
def test_once_the_usual_languages_are_set_a_post_depends_on_no_other(texts):
    rules = TextRules(usual=("fr", "es", "ja"))
    assert keywords(texts, rules) == [keywords([text], rules)[0] for text in texts]
    assert tokenize(texts, rules).languages.tolist() == [tokenize([text], rules).languages[0] for text in texts]


def test_a_given_language_holds_for_all_posts_and_words_of_other_scripts_keep_theirs():
    assert keywords(["die Flut"], TextRules.of("de-AT")) == [{"flut"}]
    assert keywords(["die Flut"], TextRules.of("EN")) == [{"die", "flut"}]
    tokens = tokenize(["the floods", "пожары"], TextRules.of("ru"))
    assert tokens.languages.tolist() == ["ru", "ru"]
    assert keyword_matrix(tokens)[1]["name"].tolist() == ["flood", "пожар"]


def test_every_language_can_be_given_and_those_that_share_a_script_have_word_lists():
    for language in LANGUAGES[1:]:
        assert keywords(["Velmora 12"], TextRules.of(language), "label") == [{"velmora", "12"}]
    assert all(word_list(language, 300) for script in SCRIPTS if len(script.found) > 1 for language in script.found)
    with pytest.raises(InputError, match="no language 'klingon'"):
        TextRules.of("klingon")


@pytest.mark.parametrize(
    ("language", "news"),
    [
        ("en", "fire half sent"),
        ("fr", "but ours force"),
        ("ru", "москва город"),
        ("pt", "povo conselho"),
        ("zh", "中国"),
        ("fa", "ایران"),
    ],
)
def test_words_that_can_be_news_are_no_stop_words(language, news):
    assert not stop_words(language) & set(news.split())


def test_the_users_stop_words_are_neither_keywords_nor_names(tmp_path):
    (tmp_path / "stop.txt").write_text("Velmora\n#ElmFire, fumée\n", encoding="utf-8-sig")
    rules = TextRules.of(stop_words=tmp_path / "stop.txt")
    assert rules == TextRules.of(stop_words=["velmora", "elmfire", "FUMÉE"])
    text = "La fumée est sur Velmora et sur Ostrevik #ElmFire"
    assert keywords([text], rules) == [{"ostrevik"}]
    assert "velmora" in set(find_names(tokenize([text]))["name"]) - set(find_names(tokenize([text], rules))["name"])


def test_a_bad_file_of_stop_words_is_named(tmp_path):
    with pytest.raises(InputError, match=r"stop\.txt: cannot read"):
        TextRules.of(stop_words=tmp_path / "stop.txt")
    (tmp_path / "stop.txt").write_text("fumée", encoding="latin-1")
    with pytest.raises(InputError, match=r"stop\.txt, byte 3: .* not UTF-8"):
        TextRules.of(stop_words=tmp_path / "stop.txt")


def test_the_words_within_a_hashtag_are_keywords_too():
    assert keywords(["#PrayForElm", "#BBCNews2024", "#سيول_الكويت", "#prayforelm", "#_"], column="label") == [
        {"prayforelm", "pray", "elm"},
        {"bbcnews2024", "bbc", "news"},
        {"سيول_الكويت", "سيول", "الكويت"},
        {"prayforelm"},
        set(),
    ]


def test_everyday_frequencies_are_wordfreqs():
    texts = ["floods #FloodAlert", "Les pompiers sont sur le port de Velmora"]
    tokens = tokenize(texts, TextRules(usual=("en", "fr")))
    found = dict(zip(keyword_matrix(tokens)[1]["label"], everyday_frequency(tokens), strict=True))
    flood = wordfreq.word_frequency("flood", "en") + wordfreq.word_frequency("floods", "en")
    assert found["flood"] == pytest.approx(flood, rel=0.01) and found["velmora"] == 0
    assert found["pompiers"] == pytest.approx(wordfreq.word_frequency("pompiers", "fr"), rel=0.01)


@pytest.mark.parametrize(("corpus", "language"), [("events2012", "en"), ("events2018", "fr")])
def test_real_posts_of_one_language_keep_it_even_when_cut_to_four_words(corpus, language):
    if not on_disk(corpus):
        pytest.skip(f"{corpus} is in no mirror and not cached")
    texts = load_event_days(corpus, "development")["text"]
    tokens = tokenize(texts)
    assert np.mean(tokens.languages == language) > 0.99
    short = tokenize(texts.str.split().str[:4].str.join(" "), tokens.rules).languages
    assert np.mean(short[short != "und"] == language) > 0.99
    alone = tokenize(texts, replace(tokens.rules, usual=())).languages
    assert np.mean(alone == language) > 0.9
