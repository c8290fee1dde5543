"""What the explorer's page holds, without a browser."""

import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector, TrendDetector
from helpers.cli import main
from helpers.core.errors import InputError
from helpers.datasets import simulate, simulate_live
from helpers.events.default.method import AverageLinkage
from helpers.report.explorer import content, packing


def prose_of(page):
    return " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", page, flags=re.DOTALL).split())


def test_packed_data_comes_back_whole(data_of, monkeypatch):
    monkeypatch.setattr(packing, "_BLOCK", 50)
    arrays = [
        [],
        [7, 7],
        [-1, 254, 255],
        [-(2**40), 2**40],
        np.random.default_rng(0).integers(70_000, size=99).tolist(),
    ]
    packed = packing.pack({"text": "a\nb</script>", "arrays": [np.array(array, int) for array in arrays]})
    assert packed.count("\n") > 3
    assert data_of(f'id="data">{packed}</script>') == {"text": "a\nb</script>", "arrays": arrays}


def test_the_page_holds_every_post_and_agrees_with_the_tables(feed, data_of):
    edited = feed.merge(2, 1).drop(3).rename(4, "My title")
    data = data_of(edited.report())
    posts, events, strings = data["posts"], data["events"], np.array(data["strings"], object)
    assert posts["id"] == edited.posts["id"].tolist()
    assert strings[posts["text"]].tolist() == edited.posts["text"].tolist()
    assert posts["time"] == [int(time.timestamp()) for time in edited.posts["time"]]
    assert np.r_[events["event"], 0][posts["event"]].tolist() == edited.posts["event"].fillna(0).tolist()
    for column in ("title", "keywords", "entities"):
        assert strings[events[column]].tolist() == edited.events[column].tolist()
    assert [posts["id"][row] for row in events["source"]] == edited.events["source_post_id"].tolist()
    assert strings[data["stories"]["title"]].tolist() == edited.stories["title"].tolist()
    assert data["links"]["source"] == edited.links["source"].tolist()


def test_only_kept_columns_reach_the_page(feed, data_of):
    posts = feed.posts.assign(region="north", secret="hunter2")
    data = data_of(replace(feed, posts=posts, kept=("region",)).report())
    assert {facet["name"] for facet in data["facets"]} - {"language"} == {"user", "region"}
    assert "hunter2" not in str(data)


@pytest.mark.parametrize(("limit", "value"), [("MOST_POSTS", 400), ("MOST_CHARACTERS", 30_000)])
def test_a_full_page_says_exactly_what_it_left_out(feed, data_of, monkeypatch, limit, value):
    monkeypatch.setattr(content, limit, value)
    data = data_of(page := feed.report())
    held = feed.posts[feed.posts["id"].isin(data["posts"]["id"])]
    assert 0.9 * value < (len(held) if limit == "MOST_POSTS" else held["text"].str.len().sum()) <= value
    assert len(held) + sum(data["omitted"]["posts"]) == len(feed.posts)
    shown = feed.events.head(held["event"].nunique()).set_index("event")
    assert data["events"]["event"] == shown.index.tolist()
    partial = (held["event"].value_counts().reindex(shown.index) < shown["posts"]).sum()
    assert partial > 0
    assert (
        f"holds {len(held)} of the 1,500 posts. It leaves out the {len(feed.events) - len(shown)} lowest-ranked events."
        f" It holds a part of {partial} of the events"
    ) in prose_of(page)


def test_the_page_is_smaller_than_its_input(tmp_path):
    simulate(6000).posts[["id", "time", "text", "user"]].to_csv(file := tmp_path / "posts.csv", index=False)
    assert len(EventDetector().detect(file).report().encode()) < 0.8 * file.stat().st_size


@pytest.mark.parametrize("method", ["default", "paper"])
def test_each_post_of_a_trend_lies_in_its_window(data_of, method):
    trends = TrendDetector(method=method, window="5min").detect(simulate_live(3000).posts)
    data = data_of(trends.report())
    windows, places = data["events"], np.array(data["posts"]["event"])
    after_start = np.array(data["posts"]["time"]) - np.array(windows["onset"])[places]
    assert len(places) == 3000 and after_start.min() >= 0 and after_start.max() < 300
    assert np.bincount(places).tolist() == windows["posts"]
    strongest = trends.moments.sort_values("heartbeat", ascending=False, kind="stable")
    assert [data["strings"][place] for place in windows["title"][: len(strongest)]] == strongest["title"].tolist()


@pytest.mark.parametrize("command", ["detect", "trends"])
def test_a_command_writes_no_folder_of_its_input(tmp_path, data_of, command):
    (folder := tmp_path / "private_study").mkdir()
    (folder / "week.csv").write_text(
        "time,text\n2024-05-01 23:00,Dam breaks\nnever,Cake\n2024-05-01 23:30,Dam mended\n"
    )
    (folder / "other.csv").write_text("colour\nred\n")
    assert main([command, str(folder), "--out", str(tmp_path / "out"), "--display-timezone", "Asia/Tokyo"]) == 0
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "private_study" not in page + str(data_of(page)) and tmp_path.name not in page
    assert "week.csv, line 3" in prose_of(page) and ", 2 May 2024" in prose_of(page)


@pytest.mark.parametrize("zone", ["Mars/Olympus", "", "Europe", "../UTC", None])
def test_an_unknown_zone_is_refused(feed, zone):
    with pytest.raises(InputError, match="Europe/Paris"):
        feed.report(display_timezone=zone)


def test_another_process_writes_the_same_bytes_without_matplotlib(feed):
    code = (
        "import sys, helpers, helpers.datasets as d;"
        "sys.stdout.buffer.write(helpers.EventDetector().detect(d.simulate(1500).posts).report().encode());"
        "assert 'matplotlib' not in sys.modules"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.decode() == feed.report()
    )


def test_methods_name_files_without_their_folders(tmp_path):
    (file := tmp_path / "week.csv").write_text("time,text\n2024-05-01,Dam breaks\nnever,Cake\n2024-05-02,Dam mended\n")
    found = EventDetector(detail=2).detect(file)
    page = found.report()
    assert tmp_path.name not in page
    for fact in (
        "week.csv, line 3",
        *found.files.values(),
        "1 row was skipped",
        "detail 2.",
        f"pandas {pd.__version__}",
    ):
        assert fact in prose_of(page)
    assert f"at a similarity of {found.model.event.threshold:.3g}" in prose_of(page)


def test_methods_tell_of_corrections(feed):
    assert "corrected the result (merge: 1)" in prose_of(feed.merge(1, 2).report())


def test_methods_list_only_the_paths_that_were_used(feed):
    level = AverageLinkage({"K": 0.3, "KEK": 0.6, "V": 0.1, "E": 0}, 0.5)
    prose = prose_of(replace(feed, model=replace(feed.model, event=level, story=level)).report())
    assert "over the weighted paths K (0.75), V (0.25)" in prose
    assert "[K keyword, V text vector]" in prose
    assert "KEK" not in prose


def test_an_explanation_shows_each_share_and_escapes_words(feed):
    explanation = feed.why(*feed.examples(1)["id"].iloc[:2])
    marked = replace(explanation, paths=explanation.paths.assign(through=[["<b>x"]] * len(explanation.paths)))
    html = marked._repr_html_()
    assert all(f"{share:.3f}" in html for share in [*explanation.paths["share"], explanation.similarity])
    assert "&lt;b&gt;x" in html
    assert "<table" not in replace(explanation, paths=pd.DataFrame())._repr_html_()
