import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.posts import load_posts, read_posts

HEAD, T, LONG = "id,time,text\n", "2020-02-10T09:20:00Z", 1231600000000000001


def test_long_ids_stay_exact_beside_a_blank(save):
    records = [{"id": LONG, "time": T, "text": "a"}, {"id": None, "time": T, "text": "b"}]
    sources = [
        save(f"{HEAD}{LONG},{T},a\n,{T},b\n"),
        save(f"{HEAD}{LONG}.0,{T},a\nNA,{T},b\n", "r.csv"),
        save(f'{HEAD}"=""{LONG}""",{T},a\n1.2316E+18,{T},b\n', "excel.csv"),
        save(records),
        pd.DataFrame(records, dtype=object),
        pd.DataFrame(records).assign(id=pd.array([LONG, None], "Int64")),
    ]
    (ids,) = {tuple(read_posts(source)["id"]) for source in sources}
    assert ids[0] == str(LONG) and ids[1].startswith("p")


@pytest.mark.parametrize("ruined", ["1.2316E+18", "1,2316E+18", "5018910000000000.0", 1.2316e18])
def test_ruined_ids_make_no_duplicates(ruined):
    given = pd.DataFrame({"id": ruined, "time": T, "text": ["a", "b", "b"]})
    posts = read_posts(given)
    assert len(posts) == 3 and posts["id"].is_unique
    assert posts.equals(read_posts(given.drop(columns="id")))


def test_ids_that_only_look_like_numbers_are_unchanged():
    ids = ["007", "1e5432", "3.10", "-12", "at://x/y"]
    assert set(read_posts(pd.DataFrame({"id": ids, "time": T, "text": "a"}))["id"]) == set(ids)


def test_derived_ids_hold_across_files(save):
    first, second = save(f"time,text\n{T},a\n{T},a\n{T},b\n", "1.csv"), save(f"time,text\n{T},c\n{T},b\n", "2.csv")
    both = load_posts([first, second])
    assert set(both.posts["id"]) == set(read_posts(first)["id"]) | set(read_posts(second)["id"])
    assert sorted(both.posts["text"]) == ["a", "a", "b", "c"]
    assert both.skipped.values.tolist() == [[str(second), 3, "repeated post", f"{T},b"]]


def test_a_column_shared_by_many_posts_is_no_id(save):
    rows = "".join(f"19_0,1,1403553000000,{text}\n" for text in "aabc")
    posts = read_posts(save(f"ID,EventType,Timestamp,Tweet\n{rows}"))
    assert sorted(posts["text"]) == list("aabc") and list(posts) == ["id", "time", "text"]


def test_one_id_on_different_posts_loses_nothing():
    given = pd.DataFrame(
        {"id": list("111123"), "time": T, "text": list("baaacd"), "user": ["x", "x", None, "y", "x", "x"]}
    )
    reading = load_posts(given)
    assert [id_.partition("~")[0] for id_ in reading.posts["id"]] == list("11123")
    assert reading.posts["id"].is_unique and reading.posts["id"][0] == "1"
    assert reading.skipped[["line", "cause"]].values.tolist() == [[3, "repeated post"]]


ROW = st.tuples(
    st.sampled_from([None, "1", "2", "3", "4"]),
    st.sampled_from([T, "2020-02-10T09:20:00.5Z", "2020-02-11"]),
    st.sampled_from(["a", "b &amp;amp; c", ""]),
    st.sampled_from([None, "ann", "bo"]),
    st.sampled_from([None, "x", "y"]),
)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(ROW, max_size=12), st.randoms())
def test_order_does_not_matter_and_every_row_is_accounted_for(rows, random):
    rows = [*rows, ("9", T, "z", "ann", "x")]
    given = pd.DataFrame(rows, columns=["id", "time", "text", "user", "event"], index=[7] * len(rows))
    reading = load_posts(given)
    posts, texts = reading.posts, given["text"].str.replace("&amp;amp;", "&")

    assert len(posts) + len(reading.skipped) == len(given)
    assert posts["id"].is_unique and posts.equals(posts.sort_values(["time", "id"], ignore_index=True))
    assert texts.iloc[reading.rows].tolist() == posts["text"].tolist()
    assert [posts["text"][at] if at >= 0 else "" for at in reading.positions] == texts.tolist()
    assert read_posts(given.iloc[random.sample(range(len(rows)), len(rows))]).equals(posts)
    assert read_posts(posts).equals(posts)
