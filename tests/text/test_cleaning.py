from time import process_time

import pytest

from helpers.text.copies import copy_keys
from helpers.text.keywords import keyword_matrix
from helpers.text.names import find_names
from helpers.text.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("soup dailyexample.com/world/article/200...", "soup |"),
        ("see news.example.co.uk, (example.fr) or Example.org/a", "see | , ( | ) or |"),
        ("Amazon.com is down", "Amazon | is down"),
        ("Awww. Wwww.Nice", "Awww . Wwww . Nice"),
        ("Done.Now node.js and/or 3.5km/h U.S./China", "Done . Now node . js and / or 3.5 km / h U.S. / China"),
        ("@ana.bsky.social wrote", "@ana.bsky.social wrote"),
        (r"b'Fire\nnow \xe2\x80\xa6 \ud83d\udd25 \U0001f525 b'day", "| Fire now | | | | | | b'day"),
        ("fire<U+0001F525> <ed><a0> &amp; &#8230; <3", "fire | | | | | < 3"),
        ("\x1b[31mFire\x1b[0m \\033[1;32mnow\\x1b[0m", "Fire now"),
        ("#FF00aa #00ff00, #facade #FA2012", "| | , #facade #FA2012"),
        ("#北京暴雨#news ＃地震＃", "#北京暴雨 北京 暴雨 news #地震"),
        ("#地震速報 揺れた", "#地震速報 地震 速報 揺れ た"),
        ("茨城県北部発生", "茨城 県 北部 発生"),
        ("颱風來襲", "颱風 來襲"),
        ("L'Élysée jusqu'à aujourd'hui O'Hara I'll", "L Élysée à aujourd'hui O'Hara I'll"),
        ("ｽﾄﾗｲｷ Feuer\xadwehr", "ストライキ Feuerwehr"),
    ],
)
def test_links_escapes_and_hashtags(text, expected):
    tokens = tokenize([text])
    assert tokens.forms.take(tokens.ids).tolist() == expected.split()


def seconds(text):
    began = process_time()
    tokens = tokenize([text])
    keyword_matrix(tokens), find_names(tokens, known=["port elm"]), copy_keys(tokens)
    return process_time() - began


MARKS = ["\u0301\u0316", "\uff9e\u0301", "\u0f73", "\u0316\u0301\u0640", "\u0e48\u0e38"]
JOINED = ["a.", "1.", "1", "a-", "a'", "a@", "a+", "@a", "#a", "&a", "<U+", "\\x", "www.", "Ab", "A "]


@pytest.mark.parametrize("unit", [*MARKS, *JOINED, "话", "#话", "@话-", "の", "ก", "에서", "ال"])
def test_time_grows_in_step_with_a_texts_length(unit):
    """One long text may take a few times as long as the same characters in short words; a square takes hundreds."""
    word = f"#a{unit * (40 // len(unit))}x"
    seconds(word)  # loads the dictionaries
    parted = seconds(" ".join(f"{word}{n}" for n in range(1500)))
    assert seconds(f"#a{unit * (60_000 // len(unit))}x a{unit * (60_000 // len(unit))}x") < 10 * parted + 0.5
