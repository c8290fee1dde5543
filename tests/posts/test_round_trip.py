"""The user's own columns, the selection of posts, and results read back."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers import InputError
from helpers.posts import load_posts, read_posts, read_results
from helpers.posts.output import write_whole

T = "2020-02-10T09:20:00Z"


def test_own_columns_follow_their_posts(save):
    rows = "2020-02-12,late,ann,3,007,x,0.5\n\n,no time,bo,1,1,x,1\n2020-02-11,early,cy,,8,y,2.25\n"
    path = save(f"date,text,author,likes,code,event,score\n{rows}")
    reading = load_posts(path)
    assert reading.extra.to_dict("list") == {
        "file": [str(path)] * 2,
        "row": [3, 1],
        "likes": [None, 3],
        "code": ["8", "007"],
        "input_event": ["y", "x"],
        "score": [2.25, 0.5],
    }
    assert pd.read_csv(path)["text"].iloc[reading.extra["row"] - 1].tolist() == reading.posts["text"].tolist()
    assert reading.kept == ()


def test_a_frames_columns_keep_their_types(clean):
    given = clean.assign(weight=0.5, when=clean["time"], row="mine")[::-1]
    extra = load_posts(given).extra
    assert extra["row"].tolist() == list(range(8, 0, -1))
    assert extra[["weight", "when", "input_row"]].equals(
        given[::-1][["weight", "when", "row"]].rename(columns={"row": "input_row"})
    )


def test_keep_picks_nested_fields(save):
    tags = {"hashtags": [{"text": "dam"}, {"text": "flood"}]}
    path = save([{"id_str": "1", "created_at": T, "text": "a", "user": {"followers_count": 5}, "entities": tags}])
    reading = load_posts(path, keep=["user.followers_count", "entities.hashtags.text"])
    assert reading.extra[list(reading.kept)].values.tolist() == [[5, "dam flood"]]
    assert list(load_posts(path).extra) == ["file", "row"]
    with pytest.raises(InputError, match=r"no column is called 'user\.fans'.*'user\.followers_count'"):
        load_posts(path, keep="user.fans")


def test_results_join_on_an_id_that_was_cleaned(save, tmp_path):
    path = save(f"tweet id, tweet, time\n'348351442404376578',a,{T}\n'348351442404376579',b,{T}\n")
    reading = load_posts(path)
    write_whole(tmp_path / "out.csv", reading.posts.join(reading.extra))
    joined = pd.read_csv(path).merge(pd.read_csv(tmp_path / "out.csv"), on="tweet id")
    assert joined["text"].tolist() == joined[" tweet"].tolist() == ["a", "b"]


@settings(max_examples=30, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text("'=@-+ 5\"\n,é", max_size=5).map(str.strip).filter(bool) | st.just("NA"), min_size=1))
def test_results_are_read_back_exactly(tmp_path, texts):
    posts = read_posts(pd.DataFrame({"id": [f"0{n}" for n in range(len(texts))], "time": T, "text": texts}))
    written = posts.assign(note=posts["text"] + "x", likes=pd.array(range(len(posts)), "Int64"))
    write_whole(tmp_path / "posts.csv", written)
    pd.testing.assert_frame_equal(read_results(tmp_path / "posts.csv"), written)
    assert read_posts(tmp_path / "posts.csv").equals(posts)


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"since": "2024-03-14T10:00Z"}, "123"),
        ({"until": pd.Timestamp("2024-03-14T11:00Z")}, "01"),
        ({"since": "2024-03-14 11:00", "until": "2024-03-14 12:00", "timezone": "Europe/Paris"}, "1"),
        ({"match": "rain"}, "02"),
        ({"match": "RAIN dam, 地震"}, "03"),
        ({"match": "c++ (dam"}, "1"),
    ],
)
def test_selection(options, ids):
    texts = ["#Rain at the dam", "Ukraine's C++ (dam)", "rainfall", "北京地震了"]
    times = pd.date_range("2024-03-14 09:00", periods=4, freq="h", tz="UTC")
    reading = load_posts(pd.DataFrame({"id": range(4), "time": times, "text": texts}), **options)
    assert "".join(reading.posts["id"]) == ids == "".join(map(str, reading.extra["row"] - 1))
    assert [str(row) for row, post in enumerate(reading.positions) if post >= 0] == list(ids)
    assert reading.selection in reading.notes[-1] and f"Selected {len(ids)} of 4" in reading.notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "yesterday"}, "--since: 'yesterday' is not a clear time"),
        ({"until": "01/02/2020"}, "--until: '01/02/2020' is not a clear time"),
        ({"since": "2020-02-02", "until": "2020-02-01"}, "is not before"),
        ({"match": "volcano"}, 'no post is left. Selected 0 of 8 posts: the posts with "volcano"'),
        ({"encoding": "hex"}, "'hex' is not an encoding"),
    ],
)
def test_unusable_options_are_refused(clean, options, message):
    with pytest.raises(InputError, match=message):
        read_posts(clean, **options)
