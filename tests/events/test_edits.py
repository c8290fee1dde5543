import json
import logging

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector, InputError
from helpers.cli import main
from helpers.datasets import simulate
from helpers.events.folder import FILES

POSTS = simulate(900).posts.drop(columns=["event", "story"])
FLOOD = [f"River Elm floods the valley bridge {word}" for word in ("today", "badly", "again", "fast", "overnight")]
STRIKE = [f"Airport pilots strike over wages {word}" for word in ("Monday", "union", "talks", "angry")]


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(POSTS)


@pytest.fixture(scope="module")
def edited(result):
    moved = result.posts_of(6)["id"].iloc[:2]
    return result.merge(1, 2).rename(1, "=My “title” $1 $2").drop(3).split(4).move(moved, 5)


def small(texts, **parameters):
    times = pd.Timestamp("2024-05-01", tz="UTC") + pd.to_timedelta(range(len(texts)), "min")
    return EventDetector(**parameters).detect(pd.DataFrame({"id": texts, "time": times, "text": texts}))


def members(result, event):
    return set(result.posts_of(event)["id"])


def event_of(result, post_id):
    return result.posts["event"].iloc[result.rows_of([post_id])[0]]


def assert_tables_agree(result):
    posts, events = result.posts.dropna(subset="event"), result.events.set_index("event")
    assert posts["event"].value_counts().to_dict() == events["posts"].to_dict()
    assert (posts["event"].map(events["story"]) == posts["story"]).all()
    assert events["story"].value_counts().to_dict() == result.stories.set_index("story")["events"].to_dict()
    for end in ("source", "target"):
        assert (result.links[end].map(events["story"]) == result.links["story"]).all()
    assert posts.groupby("event")["thread"].nunique().to_dict() == events["threads"].to_dict()


def test_each_edit_changes_its_own_posts_and_no_other_number(result, edited):
    new = len(result.events) + 1
    assert members(edited, 1) == members(result, 1) | members(result, 2)
    assert members(edited, 4) | members(edited, new) == members(result, 4)
    assert len(members(edited, 5) - members(result, 5)) == 2
    dropped = edited.posts[edited.posts["event"].isna()]
    assert set(dropped["id"]) == members(result, 3) and dropped[["story", "thread"]].isna().all(axis=None)
    others = result.posts["event"] > 6
    columns = ["id", "event", "story", "thread"]
    assert (edited.posts[others][columns] == result.posts[others][columns]).all(axis=None)
    assert edited.posts.columns.equals(result.posts.columns)
    assert_tables_agree(edited)
    assert len(result.edits) == 0 and edited.edits.table()["status"].tolist() == ["applied"] * 5


def test_any_sequence_of_edits_keeps_the_tables_in_agreement_and_replays_and_undoes_exactly(result, tmp_path):
    random, steps = np.random.default_rng(0), [result]
    for step in range(15):
        now = steps[-1]
        a, b = random.choice(now.events.nlargest(8, "distinct_posts")["event"], 2, replace=False)
        ids = random.choice(now.posts["id"], 30)
        edits = [("merge", a, b), ("drop", a), ("split", a), ("move", ids, b if step % 2 else None), ("rename", a, "x")]
        action, *arguments = edits[step % 5]
        steps.append(getattr(now, action)(*arguments))
        assert_tables_agree(steps[-1])
    steps[-1].write(tmp_path)
    for found, wanted in [(result.apply_edits(tmp_path / "edits.json"), steps[-1]), (steps[-1].undo(), steps[-2])]:
        for name in ("posts", "events", "stories", "links"):
            pd.testing.assert_frame_equal(getattr(found, name), getattr(wanted, name))


def test_keywords_follow_a_merge_and_a_split_takes_it_apart_again():
    found = small([*FLOOD, *STRIKE, "Lovely cake for tea", "New album out soon", "Who else hates sprouts"])
    flood, strike = event_of(found, FLOOD[0]), event_of(found, STRIKE[0])
    merged = found.merge(flood, strike)
    keywords = merged.events.set_index("event").at[flood, "keywords"]
    assert "floods" in keywords and "airport" in keywords
    for parted in (merged.split(flood), merged.split(flood, threads=[2])):
        assert (members(parted, flood), members(parted, len(found.events) + 1)) == (set(FLOOD), set(STRIKE))
        assert "airport" not in parted.events.set_index("event").at[flood, "keywords"]


def test_a_story_takes_the_new_title_of_the_event_that_names_it():
    found = small(FLOOD + STRIKE)
    renamed = found.rename(event_of(found, STRIKE[0]), "The strike")
    assert renamed.stories["title"].tolist() == renamed.events["title"].tolist()
    assert "The strike" in renamed.stories["title"].tolist()


def test_every_event_can_be_dropped_and_posts_brought_back(tmp_path):
    empty = small(FLOOD + STRIKE).drop(1).drop(2)
    assert empty.events.empty and empty.stories.empty and len(empty.posts) == 9
    empty.write(tmp_path)
    back = empty.move(FLOOD[0], None)
    assert back.events[["event", "story", "posts"]].to_numpy().tolist() == [[3, 3, 1]]


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        ("merge", (1, 1), "itself"),
        ("merge", (1, 99), "no event 99"),
        ("drop", (-1,), "no event -1"),
        ("move", (["absent"], 1), "no post has the id 'absent'"),
        ("move", ([], 1), "at least one"),
        ("rename", (1, " "), "not empty"),
        ("split", (1, [7]), "no thread 7"),
        ("split", (1, [1]), "not all"),
        ("undo", (), "no edit"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(action, arguments, cause):
    with pytest.raises(InputError, match=cause):
        getattr(small(FLOOD + STRIKE), action)(*arguments)


def test_copies_of_one_text_cannot_be_split():
    with pytest.raises(InputError, match="do not differ"):
        small([FLOOD[0], f"RT @ana: {FLOOD[0]}"]).split(1)


def test_later_posts_follow_the_edits_of_their_events(tmp_path):
    later = ["River Elm floods the valley bridge still", "Airport pilots strike over wages now"]
    first, grown = small(FLOOD + STRIKE), small(FLOOD + STRIKE + later)
    flood, strike = event_of(first, FLOOD[0]), event_of(first, STRIKE[0])

    merged = grown.apply_edits(first.merge(flood, strike).edits.made)
    assert merged.events["posts"].tolist() == [11]
    parted = grown.apply_edits(first.merge(flood, strike).split(flood).edits.made)
    assert members(parted, event_of(parted, later[1])) == {*STRIKE, later[1]}
    dropped = grown.apply_edits(first.drop(strike).edits.made)
    assert set(dropped.posts.dropna(subset="event")["id"]) == {*FLOOD, later[0]}
    assert dropped.edits.table()["note"].tolist() == ["it now holds for 1 more posts"]


def test_a_drop_or_a_title_does_not_spread_to_a_larger_event_that_has_taken_its_posts_in(caplog):
    apart = small(FLOOD).move(FLOOD[:2], None)
    edits = apart.rename(2, "Early").drop(2).edits.made[1:]
    with caplog.at_level(logging.WARNING):
        again = small(FLOOD).apply_edits(edits)
    assert again.edits.table()["status"].tolist() == ["not applied", "applied in part"]
    assert members(again, 1) == set(FLOOD[2:]) and "Early" not in again.events["title"].tolist()
    assert "Edit 1 (rename 2) was not applied" in caplog.text


def test_an_edit_whose_posts_are_absent_is_reported_and_kept_for_when_they_return(tmp_path, caplog):
    first = small(FLOOD + STRIKE)
    first.rename(event_of(first, STRIKE[0]), "The strike").write(tmp_path)
    small(FLOOD).continue_from(tmp_path).write(tmp_path)
    assert "not applied: none of the posts" in caplog.text
    assert json.loads((tmp_path / "edits.json").read_text())["edits"][0]["status"] == "not applied"
    assert "The strike" in first.continue_from(tmp_path).events["title"].tolist()


def test_tables_changed_by_hand_are_not_written_but_added_columns_are(tmp_path):
    found = small(FLOOD + STRIKE)
    found.posts["code"], found.events["topic"] = "x", ["a", "b"]
    found.drop(1).write(tmp_path / "coded")
    assert pd.read_csv(tmp_path / "coded/events.csv")["topic"].tolist() == ["b"]
    assert pd.read_csv(tmp_path / "coded/posts.csv")["code"].eq("x").all()
    found.posts.loc[0, "event"] = 2 if found.posts.at[0, "event"] == 1 else 1
    with pytest.raises(InputError, match=r"posts\['event'\] was changed by hand"):
        found.write(tmp_path / "changed")
    assert not (tmp_path / "changed").exists()


def test_the_command_repeats_the_edits_of_python_and_never_loses_a_folders_edits(edited, tmp_path, capsys):
    posts, mine, again = (str(tmp_path / name) for name in ("input.csv", "mine", "again"))
    POSTS.to_csv(posts, index=False)
    edited.write(mine)
    assert main(["detect", posts, "--out", again, "--edits", f"{mine}/edits.json"]) == 0
    assert "Edits: 5 applied" in capsys.readouterr().out
    for name in ("events.csv", "stories.csv", "links.csv", "edits.json"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "mine" / name).read_bytes()

    before = {name: (tmp_path / "again" / name).read_bytes() for name in (*FILES, "edits.json")}
    assert main(["detect", posts, "--out", again]) == 1
    assert "5 of its edits would be lost" in capsys.readouterr().err
    assert before == {name: (tmp_path / "again" / name).read_bytes() for name in before}
    assert main(["detect", posts, "--out", again, "--previous", again, "--edits", f"{mine}/edits.json"]) == 0
    assert (tmp_path / "again/edits.json").read_bytes() == before["edits.json"]


def test_an_undone_edit_leaves_the_file(tmp_path):
    dropped = small(FLOOD + STRIKE).drop(1)
    dropped.write(tmp_path)
    dropped.undo().write(tmp_path)
    assert json.loads((tmp_path / "edits.json").read_text())["edits"] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text", "line 1: is not an edits file"),
        ("[]", "is not an edits file"),
        ('{"eventbook_edits": 2}', "has format 2"),
        ('{"eventbook_edits": 1}', "no list of edits"),
        ('{"eventbook_edits": 1, "edits": [{"action": "paint"}]}', "edit 1: its action"),
        ('{"eventbook_edits": 1, "edits": [{"action": "merge", "groups": [["a"]]}]}', "number of groups"),
        ('{"eventbook_edits": 1, "edits": [{"action": "drop", "groups": [[12]]}]}', "in quotes"),
        ('{"eventbook_edits": 1, "edits": [{"action": "rename", "groups": [["a"]]}]}', "needs a title"),
        ('{"eventbook_edits": 1, "edits": [{"action": "drop", "groups": [["a"]], "until": "soon"}]}', "edit 1"),
    ],
)
def test_a_damaged_edits_file_is_refused_with_its_place(content, cause, result, tmp_path):
    (tmp_path / "edits.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        result.apply_edits(tmp_path / "edits.json")


def test_a_notebook_shows_whole_texts_and_no_formula():
    text = "Elm tolls rise from $5 to $10 <b> " + "and more " * 30 + "in the end"
    shown = small([text]).posts_of(1)[["text"]]._repr_html_()
    assert "in the end" in shown and "mathjax_ignore" in shown and "<b>" not in shown


def test_a_file_that_is_given_again_changes_nothing(tmp_path):
    found = small(FLOOD + STRIKE)
    found.rename(1, "First").write(tmp_path)
    later = found.rename(2, "Other").apply_edits(tmp_path / "edits.json").rename(1, "Second")
    again = later.apply_edits(tmp_path / "edits.json")
    assert len(again.edits) == 3 and again.events["title"].tolist() == ["Second", "Other"]


def test_the_inputs_own_columns_come_back_with_each_post(tmp_path):
    frame = pd.DataFrame({"time": ["2024-05-02", "2024-05-01"], "text": FLOOD[:2], "user": ["a", "b"], "likes": [3, 4]})
    frame.to_csv(tmp_path / "in.csv", index=False)
    EventDetector().detect(tmp_path / "in.csv").write(tmp_path / "out")
    written = pd.read_csv(tmp_path / "out/posts.csv")
    assert " ".join(written) == "id time text event story user file row thread language likes"
    assert written[["user", "language", "likes"]].to_numpy().tolist() == [["b", "en", 4], ["a", "en", 3]]
