import json

import pandas as pd
import pytest

from helpers import EventDetector, InputError
from helpers.cli import main
from helpers.datasets import simulate

POSTS = simulate(1200).posts.drop(columns=["event", "story"])
SUBJECTS = {
    "flood": "River Elm floods the valley bridge",
    "strike": "Airport pilots strike over wages",
    "final": "Rovers win the cup final on penalties",
    "fire": "Warehouse fire closes the harbour road",
}
ENDINGS = ["today", "badly", "again", "fast", "overnight", "reportedly", "twice"]


def posts_about(**counts):
    rows = [
        (f"{name}{n}", pd.Timestamp("2024-05-01", tz="UTC") + pd.Timedelta(minutes=n), f"{SUBJECTS[name]} {ENDINGS[n]}")
        for name, count in counts.items()
        for n in range(count)
    ]
    return pd.DataFrame(rows, columns=["id", "time", "text"])


def detect(**counts):
    return EventDetector().detect(posts_about(**counts))


def numbers(result):
    """Of the event of each subject's first post."""
    first = result.posts[result.posts["id"].str.endswith("0")]
    return dict(zip(first["id"].str[:-1], first["event"], strict=True))


def test_events_keep_their_numbers_and_titles_when_posts_are_added(tmp_path):
    first, unaided = (EventDetector().detect(posts) for posts in (POSTS.iloc[:900], POSTS))
    first.write(tmp_path)
    second = unaided.continue_from(tmp_path)
    top = first.events.head(20).set_index("event")

    def kept(result):
        now = result.posts.set_index("id")["event"]
        return [now[first.posts_of(event)["id"]].mode()[0] == event for event in top.index]

    assert sum(kept(unaided)) < 15 and sum(kept(second)) >= 18
    surviving = second.events.set_index("event")["title"].reindex(top.index).dropna()
    assert surviving.equals(top["title"][surviving.index])
    assert (pd.factorize(second.posts["event"])[0] == pd.factorize(unaided.posts["event"])[0]).all()
    assert second.events["score"].tolist() == unaided.events["score"].tolist()
    pd.testing.assert_frame_equal(second.events, unaided.continue_from(first).events)


def test_the_changes_say_what_is_new_grown_merged_and_gone():
    first = detect(flood=5, strike=3, final=4)
    was = numbers(first)
    first = first.move(["flood4"], None)
    first = EventDetector().detect(first.posts[["id", "time", "text"]]).continue_from(first).undo()
    assert first.changes.set_index("event").loc[4, ["change", "merged_into"]].tolist() == ["merged", was["flood"]]

    second = detect(flood=4, strike=6, fire=3).continue_from(first)
    changes = second.changes.set_index("event")[["change", "posts_before", "posts"]]
    assert changes.T.to_dict("list") == {
        was["flood"]: ["shrunk", 5, 4],
        was["strike"]: ["grown", 3, 6],
        was["final"]: ["gone", 4, 0],
        5: ["new", 0, 3],
    }


def test_no_number_is_given_out_twice_even_after_its_event_is_long_gone(tmp_path):
    first = detect(flood=5, strike=2)
    first.write(tmp_path)
    detect(flood=5).continue_from(tmp_path).write(tmp_path)
    third = detect(flood=5, fire=7).continue_from(tmp_path)
    assert numbers(third) == {"flood": numbers(first)["flood"], "fire": 3} and third.stories["story"].max() == 3


def test_edits_outlast_several_runs_into_the_same_folder(tmp_path, capsys):
    first, out = detect(flood=2, strike=2, final=2, fire=2), tmp_path / "out"
    was = numbers(first)
    first.merge(was["strike"], was["flood"]).rename(was["final"], "-The final").drop(was["fire"]).write(out)
    for count in (4, 7):
        posts_about(**dict.fromkeys(SUBJECTS, count)).to_csv(tmp_path / "in.csv", index=False)
        assert main(["detect", str(tmp_path / "in.csv"), "--out", str(out), "--previous", str(out)]) == 0
        assert "2 grown" in capsys.readouterr().out
        events = pd.read_csv(out / "events.csv", index_col="event")
        assert events["posts"].to_dict() == {was["strike"]: 2 * count, was["final"]: count}
        assert events.at[was["final"], "title"] == "'-The final"
        assert [edit["status"] for edit in json.loads((out / "edits.json").read_text())["edits"]] == ["applied"] * 3


def test_a_run_without_previous_leaves_no_table_of_changes_behind(tmp_path):
    result = detect(flood=3)
    result.continue_from(result).write(tmp_path)
    assert pd.read_csv(tmp_path / "changes.csv")["change"].tolist() == ["same"]
    result.write(tmp_path)
    assert not (tmp_path / "changes.csv").exists()


def test_added_columns_follow_their_events_to_the_previous_numbers():
    second = detect(flood=4, strike=4)
    second.events["code"] = second.events["keywords"].str.contains("pilots")
    first = second.move(second.posts_of(1)["id"], None).move(second.posts_of(2)["id"], None)
    continued = second.continue_from(first)
    assert continued.events["event"].tolist() == [3, 4]
    assert continued.events["code"].equals(second.events["code"])


@pytest.mark.parametrize(
    ("posts", "cause"),
    [
        (None, "holds no posts.csv"),
        ("id,text\na,b\n", "no column 'event'"),
        ("id,event,story\na,1,1\nb,two,1\n", "row 3: the event is not a whole number"),
        ("id,event,story\n1.2E+18,1,1\n1.2E+18,1,1\n", "row 3: repeats an id"),
    ],
)
def test_a_folder_that_is_no_result_is_refused(posts, cause, tmp_path):
    if posts:
        (tmp_path / "posts.csv").write_text(posts)
    with pytest.raises(InputError, match=cause):
        detect(flood=2).continue_from(tmp_path)
