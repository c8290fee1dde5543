import csv
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers import InputError
from helpers.posts import load_posts, read_posts

HEAD, T = "id,time,text\n", "2020-02-10T09:20:00Z"
QUICK = settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_separators_line_ends_and_quoting(clean, save, separator, ending, quoting):
    text = clean.to_csv(index=False, sep=separator, quoting=quoting).replace("\n", ending)
    assert read_posts(save(text)).equals(clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(clean, save, encoding):
    assert read_posts(save(clean.to_csv(index=False).encode(encoding))).equals(clean)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "北京地震了，大家注意安全"),
        ("cp1251", "Пожар в центре города, улица закрыта"),
        ("cp932", "東京で地震がありました"),
        ("cp1252", "Señor Müller owes £5"),
    ],
)
def test_one_foreign_text_late_in_a_file(save, encoding, text):
    rows = "".join(f"{i},{T},plain old text\n" for i in range(6000))
    reading = load_posts(save(f'{HEAD}{rows}z,{T},"{text}"\n'.encode(encoding)))
    assert reading.posts["text"].iloc[-1] == text
    assert "encoding" in reading.notes[0]


@pytest.mark.parametrize("tail", [b"", b" and on\n"])
def test_half_a_character_does_not_garble_the_rest(save, tail):
    rows = "".join(f"{i},{T},café 北京 🔥\n" for i in range(20))
    posts = read_posts(save(f"{HEAD}{rows}z,{T},cut 🔥".encode()[:-2] + tail))
    assert set(posts["text"][:-1]) == {"café 北京 🔥"}


def test_title_empty_rows_and_letter_case(clean, save):
    body = clean.rename(columns={"id": " Tweet ID", "time": "CREATED AT", "text": "Full_Text"}).to_csv(index=False)
    reading = load_posts(save(f"Posts by date, 2020\n\n{body}\n,,\n"))
    assert reading.posts.equals(clean)
    assert reading.skipped[["line", "cause"]].values.tolist() == [[14, "empty row"]]
    assert "id = Tweet ID, time = CREATED AT, text = Full_Text" in reading.notes[1]


def test_carriage_returns_inside_texts(save):
    posts = read_posts(save(f'{HEAD}1,{T},bare\rreturn\n2,{T},"quoted\r\nbreak"\n'))
    assert posts["text"].tolist() == ["bare\nreturn", "quoted\nbreak"]


def test_a_stray_quote_costs_one_line(save):
    reading = load_posts(
        save(f'{HEAD}1,{T},"open\n2,{T},two\n3,{T},"a, b"\n4,{T},5" nail\n5,{T},too,many\n6,{T},x,,\n')
    )
    assert reading.posts["text"].tolist() == ["two", "a, b", '5" nail', "x"]
    assert reading.skipped[["line", "cause", "content"]].values.tolist() == [
        [2, "broken line", f'1,{T},"open'],
        [6, "broken line", f"5,{T},too,many"],
    ]


def test_quotes_are_text_in_an_unquoted_tsv(save):
    texts = ['"cut off', "plain", 'ends so"']
    rows = "".join(f"{i}\t{T}\t{text}\n" for i, text in enumerate(texts))
    assert read_posts(save(f"id\ttime\ttext\n{rows}"))["text"].tolist() == texts


@pytest.mark.parametrize("damage", ["", "a,b,c,d\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_skipped_rows_have_their_lines(save, damage, ending):
    rows = f'1,{T},"two\nlines"\n\n2,{T},\n3,,late\n4,soon,later\n5,{T},b\n6,{T},c\n7,{T},d\n5,{T},b\n{damage}'
    skipped = load_posts(save((HEAD + rows).replace("\n", ending))).skipped
    assert skipped[["line", "cause", "content"]].values.tolist()[:4] == [
        [5, "no text", f"2,{T},"],
        [6, "no time", "3,,late"],
        [7, "unreadable time", "4,soon,later"],
        [11, "repeated post", f"5,{T},b"],
    ]


@QUICK
@given(st.lists(st.text('ab ,;"\n\té', max_size=8), min_size=1, max_size=6), st.booleans())
def test_what_the_csv_module_writes_is_read_back(save, texts, damaged):
    file = io.StringIO()
    csv.writer(file).writerows([["id", "text", "time"], *([i, text, T] for i, text in enumerate([*texts, "last"]))])
    reading = load_posts(save(file.getvalue() + "a,b,c,d\n" * damaged))
    assert reading.posts["text"].tolist() == [text.strip() for text in [*texts, "last"] if text.strip()]
    assert len(reading.posts) + len(reading.skipped) == len(texts) + 1 + damaged


@QUICK
@given(st.sampled_from(["csv", "jsonl", "json"]), st.integers(0, 600), st.integers(0, 40), st.binary(max_size=4))
def test_damage_anywhere_gives_a_result_or_one_line(clean, save, kind, at, lost, noise):
    lines = kind == "jsonl"
    text = (
        clean.to_csv(index=False) if kind == "csv" else clean.to_json(orient="records", lines=lines, date_format="iso")
    )
    try:
        posts = read_posts(save(text.encode()[:at] + noise + text.encode()[at + lost :], f"posts.{kind}"))
    except InputError as error:
        assert "\n" not in str(error) and f"posts.{kind}" in str(error)
    else:
        assert posts["id"].is_unique and posts.notna().all(axis=None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no posts"),
        (HEAD, "holds no posts"),
        ("id,when,words\n1,2,3\n", "no text column among 'id', 'when', 'words'.*--column text=NAME"),
        ("id,text\n1,a\n", "no time column among 'id', 'text'"),
        (f"time,text,text\n{T},a,b\n", "two columns are called 'text'"),
        (f"{HEAD}1,{T},a\n2,soon,b\n3,later,c\n", "line 3: unreadable time in '2,soon,b'; 2 of 3 rows"),
        (b"\x89PNG\r\n" + bytes(range(256)) * 9 + bytes(99), "posts.csv"),
    ],
)
def test_refusals_name_the_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        read_posts(save(content))


def test_one_post_and_named_columns(save):
    path = save(f"text,when,words,EventType,Event\nother,{T},hello,1,007")
    posts = read_posts(path, columns={"text": "WORDS", "time": "when"})
    assert posts.drop(columns="id").to_dict("records") == [{"time": pd.Timestamp(T), "text": "hello", "event": "007"}]
    with pytest.raises(InputError, match="no column is called 'who'"):
        read_posts(path, columns={"time": "when", "user": "who"})
    with pytest.raises(InputError, match="has no column 'body'"):
        read_posts(path, columns={"body": "words"})


def test_a_text_past_the_limit_is_skipped_whole(save):
    reading = load_posts(save(f"{HEAD}1,{T},{'é' * 100_000}\n2,{T},{'a' * 200_000}\n"))
    assert reading.posts["id"].tolist() == ["1"]
    assert reading.skipped["cause"].tolist() == ["text longer than 100,000 characters"]
    assert reading.skipped["content"][0].endswith("a" * 200_000)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1254", "Limanda yangın çıktı, yoğun duman var"),
        ("cp874", "ไฟไหม้ที่ท่าเรือ ควันหนา"),
        ("cp1250", "Požár v přístavu"),
    ],
)
def test_other_windows_encodings(save, encoding, text):
    assert read_posts(save(f'{HEAD}1,{T},"{text}"\n'.encode(encoding)))["text"].tolist() == [text]


def test_a_named_encoding_overrules_the_guess(save):
    assert read_posts(save(f"{HEAD}1,{T},café\n".encode("mac_roman")), encoding="mac_roman")["text"][0] == "café"


def test_spaces_around_quotes_and_short_rows(save):
    reading = load_posts(save(f'id, time, text, note\n1, {T}, "a, b" , "c"\n2, {T}, d\n'))
    assert reading.posts["text"].tolist() == ["a, b", "d"] and reading.skipped.empty


@pytest.mark.parametrize("text", ["voilà", "горит порт", "北京地震 🔥", "it’s 5 €…"])
def test_garbled_text_is_restored_and_sound_text_left(text):
    texts = [text.encode().decode("latin-1"), text, "NÃO É VERDADE… São Paulo"]
    posts = read_posts(pd.DataFrame({"id": range(3), "time": T, "text": texts}))
    assert posts["text"].tolist() == [text, *texts[1:]]
