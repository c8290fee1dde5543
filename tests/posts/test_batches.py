"""Reading in parts: a file in batches, the records of a live source, and the limits on small packed files."""

import gzip
import io
import json
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import InputError
from helpers.posts import (
    archives,
    delimited,
    documents,
    load,
    load_posts,
    read_batches,
    read_posts,
    read_records,
    sheets,
)
from helpers.posts.ids import content_hashes, derived_ids, renamed_ids
from helpers.posts.shapes import SHAPES

T, MICROS = "2024-05-01T12:00:00Z", 1714564800000000
URI = "at://did:plc:ann/app.bsky.feed.post/3k"
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k"}


@pytest.mark.parametrize("kind", ["csv", "jsonl", "json", "parquet"])
def test_small_batches_give_what_one_reading_gives(clean, save, monkeypatch, kind):
    frame = pd.concat([clean] * 10).assign(id=range(80), text=lambda f: f["text"].mask(f["id"] % 7 == 0, ""))
    frame["time"] = ["13/02/2020"] + ["01/02/2020"] * 79  # only the first batch shows that the day comes first
    if kind.startswith("json"):
        path = save(frame.to_json(orient="records", lines=kind == "jsonl", indent=int(kind == "json")), f"a.{kind}")
    else:
        path = save(frame.to_csv(index=False) if kind == "csv" else frame.to_parquet(index=False))
    whole = load_posts(path)
    for module, name, size in (delimited, "BLOCK", 200), (documents, "BLOCK", 500), (sheets, "PARQUET_ROWS", 9):
        monkeypatch.setattr(module, name, size)
    monkeypatch.setattr(load, "BATCH_ROWS", 10)

    again, batches = load_posts(path), list(read_batches(path))
    assert again.posts.equals(whole.posts) and again.skipped.equals(whole.skipped) and again.extra.equals(whole.extra)
    assert max(len(batch.posts) for batch in batches) < 25
    posts = pa.concat_tables(batch.posts for batch in batches if len(batch.posts)).to_pandas()
    assert posts.equals(whole.posts.join(whole.extra).sort_values("row", ignore_index=True))
    assert [list(skip) for batch in batches for skip in batch.skipped] == whole.skipped.values.tolist()


def test_times_within_ids_are_read_in_every_batch(save, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 100)
    monkeypatch.setattr(load, "BATCH_ROWS", 5)
    path = save(
        "id,text\n" + "".join(f"{479000000000000001 + n},{'no sign' if n else 'RT @a: b'}\n" for n in range(30))
    )
    assert sum(len(batch.posts) for batch in read_batches(path)) == 30


def test_the_rules_for_ids_are_those_of_a_whole_reading():
    records = [{"id": id_, "time": T, "text": text} for id_, text in [(1, "a"), (1, "b"), (2, "c"), *[(None, "d")] * 2]]
    posts = read_records(records).posts
    hashes = content_hashes(posts[3:4])
    twins = [derived_ids(hashes, before=np.array([count]))[0].as_py() for count in (0, 1)]
    expected = {"1", renamed_ids(posts[1:2])[0].as_py(), "2", *twins}
    assert set(read_posts(pd.DataFrame(records, dtype=object))["id"]) == expected
    assert expected == {"1", "1~8f6721173932fa72", "2", "p87c043758df5a8c0", "pd951ec81f79cad75"}  # as 0.1.0 stored


@pytest.mark.parametrize(
    ("notice", "deleted"),
    [
        ({"delete": {"status": {"id": 5, "id_str": "5"}}}, "5"),
        ({"data": {"delete": {"tweet": {"id": "5"}}}}, "5"),
        ({"stream": ["public"], "event": "delete", "payload": "5"}, "5"),
        ({"did": "did:plc:ann", "commit": COMMIT | {"operation": "delete"}}, URI),
        ({"$type": "message", "payload": {"did": "did:plc:ann", **COMMIT, "operation": "delete"}}, URI),
    ],
)
def test_deletions_are_honoured_in_any_order_and_file(save, notice, deleted):
    assert read_records([notice]).deleted == [deleted]
    posts = [{"id": deleted, "time": T, "text": "secret"}] * 2 + [{"id": "6", "time": T, "text": "public"}]
    reading = load_posts([save([notice], "1.jsonl"), save(posts, "2.jsonl")])
    assert reading.posts["text"].tolist() == ["public"] and "secret" not in reading.skipped.to_csv()
    assert len(reading.skipped) == 3


@pytest.mark.parametrize("odd", ["01/02/2020", "2024-05-01 12:00 CST", "1.40311E+12", "soon", "0001-01-01T00:00:00Z"])
def test_one_odd_date_costs_at_most_its_row(save, odd):
    event = {"did": "did:plc:ann", "time_us": MICROS, "commit": COMMIT | {"record": {"text": "a", "createdAt": odd}}}
    assert read_records([event]).posts["time"].to_pylist() == [pd.Timestamp(T)]
    records = [{"id": n, "time": T if n else odd, "text": "a"} for n in range(20)]
    if "E+" not in odd:
        assert [skip.cause for skip in read_records(records[:1]).skipped] == ["unreadable time"]
        assert load_posts(save(records)).skipped[["line", "cause"]].values.tolist() == [[1, "unreadable time"]]


_KEYS = sorted({key for shape in SHAPES for mark in shape.marks for key in mark.replace(".", " ").split()})
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([T, "a b", "update", "{", "\ud83d", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "time", "id", "data", "includes"]) | st.sampled_from(_KEYS), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(_JSON, max_size=4), st.booleans())
def test_no_record_ends_the_reading_or_goes_uncounted(values, encoded):
    records = [{"id": "good", "time": T, "text": "a"}, *values]
    batch = read_records([json.dumps(record).encode() for record in records] if encoded else records)
    assert batch.posts["id"][0].as_py() == "good"
    assert len(batch.posts) + len(batch.skipped) >= sum(record != [] for record in records)


def tarred(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def shared_text_workbook():
    content, cells = io.BytesIO(), '<c r="A1" t="s"><v>0</v></c>' * 500
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", f'<sheetData><row r="1">{cells}</row></sheetData>')
    return content.getvalue()


def parquet(texts, **options):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"text": texts}), content, compression="zstd", **options)
    return content.getvalue()


BOMBS = {
    "empty rows": ("rows", lambda: gzip.compress(b"time,text\n" + b",\n" * 20_000)),
    "empty lines": ("values", lambda: gzip.compress(b"time,text\n" + b"\n" * 900_000)),
    "empty records": ("rows", lambda: gzip.compress(b"{}\n" * 20_000)),
    "one long list": ("values", lambda: gzip.compress(b'{"a":[' + b"{}," * 300_000 + b"{}]}")),
    "empty files": ("rows", lambda: tarred({f"{n}.csv": b"" for n in range(300)})),
    "one text in every cell": ("bytes", shared_text_workbook),
    "missing values": ("rows", lambda: parquet(pa.nulls(50_000, pa.string()))),
    "nested texts": ("bytes", lambda: parquet([[{"a": "a" * 10_000}] * 50] * 10)),
    "shared starts": (
        "bytes",
        lambda: parquet(["a" * 10_000] * 500, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    ),
}


@pytest.mark.parametrize(("unit", "make"), BOMBS.values(), ids=BOMBS)
def test_a_small_file_that_is_huge_when_read_is_refused(save, monkeypatch, unit, make):
    monkeypatch.setattr(archives, "LIMITS", {"bytes": (10**6, 100), "values": (10**5, 20), "rows": (10**4, 1)})
    with pytest.raises(InputError, match=f"more than the limit of [0-9,]+ {unit}"):
        read_posts(save(make(), "export"))


def test_parquet_files_that_are_measured_first_are_read_all_the_same(save):
    table = pa.table({"time": [T] * 3, "text": list("abc"), "user": [{"name": "ann"}] * 3, "tags": [["x"]] * 3})
    encodings = {"use_dictionary": ["user.name", "tags.list.element"], "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}
    pyarrow.parquet.write_table(table, path := save(b"", "posts.parquet"), **encodings)
    assert sorted(read_posts(path)[["text", "user"]].values.tolist()) == [["a", "ann"], ["b", "ann"], ["c", "ann"]]


def test_patterns_and_tar_archives(clean, save, tmp_path):
    parts = {"./a.csv": clean[:4].to_csv().encode(), "./deep/b.csv": clean[4:].to_csv().encode(), "./c.png": b"\0"}
    for name, data in parts.items():
        save(data, f"crawl/{name}")
    for source in (save(tarred(parts), "all.tgz"), str(tmp_path / "crawl/**/*.csv")):
        assert read_posts(source).equals(clean)
    with pytest.raises(InputError, match=r"\*\.json: No such file"):
        read_posts(tmp_path / "*.json")
