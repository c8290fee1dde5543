import bz2
import gzip
import hashlib
import io
import logging
import lzma
import os
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from backports import zstd

from helpers import InputError
from helpers.posts import archives, files, load_posts, read_posts


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for row in sheet.iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(content)
    return content.getvalue()


def cells(posts):
    return [list(posts), *([post.id, post.time.tz_localize(None), post.text] for post in posts.itertuples())]


FORMATS = {
    "csv": lambda posts: posts.to_csv().encode(),
    "jsonl": lambda posts: posts.to_json(orient="records", lines=True, date_format="iso").encode(),
    "json": lambda posts: posts.to_json(orient="records", date_format="iso").encode(),
    "columns.json": lambda posts: posts.to_json(date_format="iso").encode(),
    "parquet": lambda posts: posts.astype({"id": "int64"}).to_parquet(),
    "xlsx": lambda posts: workbook({"Posts": cells(posts)}),
}
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress, lambda data: zipped({"inner": data})]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("in_memory", [files.IN_MEMORY, 100])
def test_each_format_in_each_packing_whatever_its_name(clean, save, monkeypatch, kind, in_memory):
    monkeypatch.setattr(files, "IN_MEMORY", in_memory)
    monkeypatch.setattr(archives, "IN_MEMORY", in_memory)
    data = FORMATS[kind](clean[::-1])
    for number, pack in enumerate(PACKERS):
        assert read_posts(save(pack(data), f"export{number}")).equals(clean)


def test_several_files_a_folder_and_a_zip(clean, save, tmp_path):
    members = {
        "a.csv": FORMATS["csv"](clean[:5]),
        "deep/b.jsonl.gz": gzip.compress(FORMATS["jsonl"](clean[3:])),
        "README.txt": b"About these files",
        "photo.jpg": b"\xff\xd8",
        "__MACOSX/._a.csv": b"\0\5",
    }
    paths = [save(data, f"folder/{name}") for name, data in members.items()]
    for source in (paths[:2], tmp_path / "folder", save(zipped(members), "all.zip")):
        assert read_posts(source).equals(clean)
    reading = load_posts([tmp_path / "folder", paths[0]])
    assert reading.files == {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths[:3]}
    assert reading.skipped["cause"].tolist() == ["file left out", "repeated post", "repeated post"]
    with pytest.raises(InputError, match=r"README\.txt: no text column"):
        read_posts(paths[:3])


def test_a_workbook_with_a_title_notes_and_two_sheets(clean, save):
    first = [["Export"], [], *cells(clean[:4]), [], [9, "2020-01-01", None]]
    reading = load_posts(save(workbook({"About": [["Notes"]], "A": first, "B": cells(clean[4:])}), "posts.xlsx"))
    assert reading.posts.equals(clean)
    assert reading.skipped.values[:2, 1:].tolist() == [[8, "empty row", ",,"], [9, "no text", "9,2020-01-01,"]]


def test_a_frame_is_left_alone_and_a_clean_one_passes_in_silence(clean, caplog):
    caplog.set_level(logging.INFO)
    assert read_posts(clean).equals(clean) and not caplog.messages
    given = clean.rename(columns={"text": "Tweet"}).set_index("time").tz_convert("Asia/Tokyo").astype("category")
    before = given.copy()
    assert read_posts(given).equals(clean) and given.equals(before)
    assert "text = Tweet" in caplog.text


@pytest.mark.parametrize("pack", PACKERS[1:])
def test_damaged_and_oversized_archives(clean, save, monkeypatch, pack):
    with pytest.raises(InputError, match="damaged, cut off"):
        read_posts(save(pack(FORMATS["csv"](clean))[:-30]))
    monkeypatch.setitem(archives.LIMITS, "bytes", (10**6, 100))
    with pytest.raises(InputError, match="more than the limit of 1,000,000 bytes"):
        read_posts(save(pack(b"a" * 2 * 10**6)))


def test_other_refusals(clean, save, tmp_path):
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["XFD1048576"] = "text"
    far.save(tmp_path / "far.xlsx")
    (tmp_path / "empty").mkdir()
    refusals = {
        "No such file": tmp_path / "absent.csv",
        "the folder holds no": tmp_path / "empty",
        "reaches cell XFD1048576": tmp_path / "far.xlsx",
        "workbook is damaged": save(zipped({"xl/workbook.xml": "<"}), "bad.xlsx"),
        "Parquet file is damaged": save(FORMATS["parquet"](clean)[:-9], "bad.parquet"),
        "more than 3 deep": save(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "deep.gz"),
        "not from dict": [{"text": "a"}],
        "DataFrame: holds no posts": clean[:0],
        "DataFrame: no text column": pd.DataFrame(),
    }
    for message, source in refusals.items():
        with pytest.raises(InputError, match=message):
            read_posts(source)


@pytest.mark.parametrize(
    ("sample", "shape", "posts", "rows"),
    [
        ("NicholasMamo/EvenTDT/eventdt/tests/corpora/CRYCHE-100.json", "Twitter v1.1", 100, 100),
        ("DocNow/twarc-csv/test-data/brexit.jsonl", "Twitter v2", 100, 100),
        ("DocNow/twarc-csv/test-data/flat.jsonl", "Twitter v2", 100, 100),
        ("DocNow/twarc-csv/test-data/streaming_output_with_error.jsonl", "Twitter v2", 7, 8),
        ("gesistsa/rtoot/tests/testdata/malformed.json", "Mastodon", 47, 50),
        ("gesistsa/rtoot/tests/testdata/mastodonsocial.json", "Mastodon", 46, 48),
        ("bluesky-social/jetstream/internal/corpus/testdata/expected_v1.jsonl", "Bluesky Jetstream", 16, 152),
        ("medialab/twitwi/test/resources/bluesky-posts.json", "Bluesky API", 120, 123),
        ("yys12138/weibo-search/结果文件/TCL电视/TCL电视.csv", "Weibo search", 159, 159),
        ("ybur-yug/reddit_comment_dataset_analyses/talk_files/data/apr/month.json", "Reddit", 9, 10),
        ("sajao/CrisisLex/data/CrisisLexT6/2013_Queensland_Floods/*.csv", "within the id", 10_032, 10_033),
        ("sajao/CrisisLex/data/CrisisLexT26/2013_Lac_*/*labeled.csv", "within the id", 1000, 1000),
        ("VictorDeshors/*/challenge_data/train/*/MexicoCroatia37.csv.zip", "text = Tweet", 155_549, 155_549),
    ],
)
def test_real_exports(sample, shape, posts, rows):
    mirrors = filter(None, os.environ.get("EVENTBOOK_MIRROR", "").split(os.pathsep))
    if not (found := [path for mirror in mirrors for path in Path(mirror).glob(sample)]):
        pytest.skip("no mirror holds this file")
    reading = load_posts(found[0])
    assert shape in reading.notes[0]
    assert (len(reading.posts), len(reading.posts) + len(reading.skipped)) == (posts, rows)
    assert not reading.posts["text"].str.contains("&amp;|</p>").any()
    if shape.startswith("Twitter"):  # the id holds the time too, which checks both
        millis = (reading.posts["id"].map(int).to_numpy() >> 22) + 1288834974657
        assert (millis // 1000 == reading.posts["time"].array.asi8 // 10**6).all()
