from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, pair_confusion_matrix

from helpers import EventDetector, InputError, __version__
from helpers.cli import main
from helpers.datasets import load_event_days, load_trec, on_disk, simulate
from helpers.events.review import estimates
from helpers.events.review import pairs as sampling
from helpers.events.review.estimates import cohens_kappa, krippendorffs_alpha, precision_and_recall
from helpers.events.review.stability import best_jaccard
from helpers.events.scores import cluster_scores

POSTS = simulate(700).posts


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(POSTS)


def answered(questions, posts=POSTS, column="event"):
    truth = posts.set_index("id")[column]
    same = truth[questions["id_a"]].to_numpy() == truth[questions["id_b"]].to_numpy()
    return questions.assign(same=np.where(same, "yes", "no"))


def true_scores(result, posts, column, level):
    distinct = result.posts.iloc[result.instances.rows]
    truth, labelled = pd.factorize(posts.set_index("id")[column][distinct["id"]])[0], distinct[level]
    truth = np.where(truth < 0, -1 - np.arange(len(truth)), truth)
    (_, wrong), (missed, right) = pair_confusion_matrix(truth, labelled)
    return right / (right + wrong), right / (right + missed)


def test_pairs_within_groups_are_counted_once_each():
    groups = np.random.default_rng(0).integers(0, 7, 40)
    wanted = {(a, b) for a, b in combinations(range(40), 2) if groups[a] == groups[b]}
    assert set(map(tuple, sampling._pairs_within(groups, np.arange(len(wanted))).tolist())) == wanted


def test_a_sheet_is_blind_and_seeded_and_its_strata_hold_every_pair(result):
    sheet, count = result.sample(100), len(result.instances.rows)
    questions, strata = sheet.questions, np.array(list(sheet.key.strata.values()))
    assert questions.columns.tolist() == ["pair", "same", "text_a", "text_b", "time_a", "time_b", "id_a", "id_b"]
    assert len(questions.drop_duplicates(["id_a", "id_b"])) == 100
    events = result.posts.set_index("id")["event"]
    together = events[questions["id_a"]].to_numpy() == events[questions["id_b"]].to_numpy()
    assert (together == (strata == 0)).all() and abs(np.corrcoef(strata, range(100))[0, 1]) < 0.3
    assert sum(sheet.key.sizes) == count * (count - 1) / 2
    assert questions.equals(result.sample(100).questions) and not questions.equals(result.sample(100, seed=1).questions)


def test_a_sheet_of_all_pairs_gives_the_true_figures():
    posts = POSTS[POSTS["story"].isin(POSTS["story"].dropna().unique()[:3])].dropna(subset="event").iloc[:40]
    result = EventDetector().detect(posts)
    sheet = result.sample(9000)
    validation = sheet.validate(answered(sheet.questions))
    assert (validation.precision.value, validation.recall.value) == pytest.approx(
        true_scores(result, posts, "event", "event")
    )


def labelled(corpus):
    if corpus == "simulated":
        return POSTS, "event"
    if not on_disk(corpus):
        pytest.skip(f"{corpus} is in no mirror and not cached")
    if corpus == "trec":
        return load_trec("events", "2011"), "event"
    return load_event_days(corpus, "development").query("day == 3"), "story"


@pytest.mark.parametrize("corpus", ["simulated", "trec", "events2018"])
def test_the_intervals_cover_the_truth(corpus, monkeypatch):
    monkeypatch.setattr(sampling, "POOL", 500)  # so that the real corpora are pooled, as a large input is
    monkeypatch.setattr(estimates, "DRAWS", 2000)
    posts, level = labelled(corpus)
    result = EventDetector().detect(posts)
    truth, sheets = true_scores(result, posts, level, level), (result.sample(level=level, seed=s) for s in range(20))
    found = [sheet.validate(answered(sheet.questions, posts, level)) for sheet in sheets]
    for true, name in zip(truth, ("precision", "recall"), strict=True):
        value, low, high = np.array([getattr(validation, name) for validation in found]).T
        assert ((low <= true) & (true <= high)).sum() >= 17
        assert abs(np.median(value) - true) < 0.1 and np.median(high - low) < 0.65


def test_precision_has_the_exact_binomial_interval_and_recall_needs_every_band():
    precision, recall = precision_and_recall(np.zeros(20, int), np.arange(20) < 15, [50, 1000])
    assert precision == pytest.approx((0.75, *binomtest(15, 20).proportion_ci()))
    assert str(recall) == "unknown"


def test_agreement_equals_its_definitions():
    random = np.random.default_rng(0)
    answers = pd.DataFrame((random.random(60) + random.random((3, 60)) > 1).T.astype(float))
    assert cohens_kappa(answers[0], answers[1]) == pytest.approx(cohen_kappa_score(answers[0], answers[1]))
    answers = answers.mask(random.random((60, 3)) < 0.3)
    units = [row.dropna().tolist() for _, row in answers.iterrows() if row.count() > 1]
    values = [value for unit in units for value in unit]
    observed = sum(a != b and 2 / (len(unit) - 1) for unit in units for a, b in combinations(unit, 2)) / len(values)
    expected = np.mean([a != b for a, b in combinations(values, 2)])
    assert krippendorffs_alpha(answers) == pytest.approx(1 - observed / expected)


def test_a_pair_on_which_two_judges_differ_counts_half(result):
    sheet = result.sample(20)
    validation = sheet.validate(sheet.questions.assign(same="yes"), sheet.questions.assign(same="no"))
    assert (validation.answered, validation.precision.value) == (20, 0.5)


def test_the_commands_take_sheets_as_spreadsheets_return_them(result, tmp_path, capsys):
    out, sheet = str(tmp_path / "out"), str(tmp_path / "sheet.csv")
    result.write(out)
    assert main(["sample", out, "--out", sheet, "--size", "80"]) == 0
    ann = answered(pd.read_csv(sheet, dtype="str"))
    ben = ann.assign(same=["?", *ann["same"][1:].map({"yes": " Y", "no": "0"})], note="é", id_a="1.2E+18")[::-1]
    ann.to_csv(sheet, index=False)
    ben.to_csv(tmp_path / "ben.csv", sep=";", encoding="cp1252", errors="replace", index=False)
    ann.rename(columns=str.upper).to_excel(tmp_path / "cai.xlsx", index=False)
    capsys.readouterr()
    others = [str(tmp_path / name) for name in ("ben.csv", "cai.xlsx")]
    assert main(["validate", out, "--sheet", sheet, "--sheet", *others, "--out", str(tmp_path / "scores.csv")]) == 0
    printed, python = capsys.readouterr().out, result.sample(80)
    expected = python.validate(answered(python.questions))
    assert f"was {expected.precision} and their recall {expected.recall}" in printed and "alpha was 1.00" in printed
    assert pd.read_csv(tmp_path / "scores.csv")["answers"].tolist() == [80, 79, 80, 80]

    assert main(["sample", out, "--out", sheet]) == 1 and "has been edited" in capsys.readouterr().err
    result.merge(1, 2).write(out)
    assert main(["validate", out, "--sheet", sheet]) == 0 and "has changed since" in capsys.readouterr().out
    assert main(["validate", str(tmp_path), "--sheet", sheet]) == 1 and "no sheet with" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"same": ""}, "no answer yet"),
        ({"same": "maybe"}, "row 2, answer 'maybe': write yes, no or unsure"),
        ({"pair": "q0-1"}, "row 3.*twice"),
        ({"pair": lambda sheet: "x" + sheet["pair"]}, "another sample"),
    ],
)
def test_a_faulty_sheet_is_refused(change, cause, result):
    sheet = result.sample(20)
    with pytest.raises(InputError, match=cause):
        sheet.validate(answered(sheet.questions).assign(**change))


def test_dropped_posts_are_not_asked_about(result):
    questions = result.drop(1).sample(400).questions
    assert not questions[["id_a", "id_b"]].isin(result.posts_of(1)["id"].tolist()).any(axis=None)


def test_the_widget_saves_each_answer_and_goes_on_where_it_was(result, tmp_path):
    sheet, path = result.sample(20), tmp_path / "ann.csv"
    sheet.questions.loc[0, "text_a"] = "<img src=x> $1 $2"
    widget = sheet.judge(path)
    assert "&lt;img src=x&gt;" in widget.page.value and not path.exists()
    for name in ("yes", "yes", "back", "no", "unsure"):
        widget.buttons[name].click()
    assert pd.read_csv(path)["same"].dropna().tolist() == ["yes", "no", "unsure"]
    again = sheet.judge(path)
    for _ in range(17):
        again.buttons["no"].click()
    assert "Done" in again.page.value and sheet.validate(path).answered == 19
    with pytest.raises(InputError, match="does not hold these questions"):
        result.sample(20, seed=1).judge(path)


def test_thirty_answers_mend_a_wrong_detail_and_are_not_used_to_validate():
    posts = POSTS.iloc[:300]
    wrong = EventDetector(detail=3).detect(posts).rename(1, "Mine")
    questions = wrong.tuning_questions()
    tuned = wrong.tuned(questions, answered(questions.questions))
    before, after = (cluster_scores(posts["event"], found.posts["event"])["AMI"] for found in (wrong, tuned))
    assert after > before + 0.1 and len(tuned.edits) == 1
    direct = EventDetector(detail=tuned.settings["detail"]).detect(posts)
    assert tuned.posts["event"].equals(direct.posts["event"])
    with pytest.raises(InputError, match="cannot validate"):
        questions.validate(answered(questions.questions))
    asked = questions.questions[["id_a", "id_b"]]
    assert len(direct.sample(3000).questions.merge(asked)) and tuned.sample(3000).questions.merge(asked).empty


def test_stability_is_high_for_a_true_event_and_low_for_a_made_up_one(result):
    assert best_jaccard(np.array([1, 1, 1, 2]), np.array([5, 5, 6, 6])).to_dict() == {1: 2 / 3, 2: 1 / 2}
    mixed = result.move(result.posts["id"].iloc[::25], None)
    scored = mixed.with_stability(len(mixed.events), runs=3)
    scores = scored.events.set_index("event")["stability"]
    assert scores[len(result.events) + 1] < 0.3 and scores[[1, 2, 3, 4, 5]].median() > 0.6
    after = scored.merge(1, 2).rename(3, "Mine").events.set_index("event")["stability"]
    assert np.isnan(after[1]) and after[3] == scores[3]


def test_the_methods_paragraph_states_what_was_done(tmp_path):
    POSTS.iloc[:200].to_csv(tmp_path / "secret.csv", index=False)
    assert main(["detect", str(tmp_path / "secret.csv"), "--out", str(tmp_path / "out"), "--stability"]) == 0
    assert pd.read_csv(tmp_path / "out/events.csv")["stability"].count() == 20
    text = (tmp_path / "out/methods.txt").read_text(encoding="utf-8")
    assert all(words in text for words in ("200 posts", f"eventbook {__version__}", "Peng, H.", "Hennig, C."))
    assert "secret" not in text
    edited = EventDetector(detail=2).detect(POSTS.iloc[:200]).merge(1, 2)
    sheet = edited.sample(40)
    text = edited.methods(sheet.validate(answered(sheet.questions)))
    assert all(words in text for words in ("detail: 2", "merge: 1", "sample of 40 pairs")) and "Hennig" not in text
