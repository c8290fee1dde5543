"""Every rule on planted tables: one that bears its claim out, one that contradicts it, and one drowned in noise."""

import re
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest

from helpers.evaluation.claims import peng_rules, saeed
from helpers.evaluation.claims.page import as_html
from helpers.evaluation.claims.rules import MET, NOT_MET, OPEN, leads
from helpers.evaluation.claims.scorecard import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    NOT_RUN,
    PAPERS,
    UNTESTABLE,
    as_table,
    scorecard,
)
from helpers.evaluation.clustering.published import TABLES
from helpers.evaluation.timing.pairs import PHASES

CLAIMS = [claim for claims in PAPERS.values() for claim in claims]
TESTED = [claim for claim in CLAIMS if claim.test]
NOTEBOOKS = {claim.notebook for claim in CLAIMS}
# These compare quartiles, a worst case or a single sweep with a bound, and have no standard error.
BOUNDS = (peng_rules.pairs_are_apart, peng_rules.pair_threshold_clusters, peng_rules.keeps_up)
SWING = np.array([1, -1, -1, 1])


def frame(columns, rows):
    return pd.DataFrame(rows, columns=columns.split(","))


def folds(values, *scores, by="method"):
    """Four folds of one seed, from each method's four values. Some folds are far harder than others, for all."""
    hardness = np.array([0, -0.3, 0.1, -0.2])
    parts = [
        {by: name, "seed": 0, "fold": range(4)} | dict.fromkeys(scores, own + hardness) for name, own in values.items()
    ]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def planted(sign, sd):
    """The tables by name. Each claim is true of them if `sign` is 1 and false if -1; `sd` is the noise."""
    lead, wobble = 0.1 * sign, sd * SWING

    def at_both(column, levels, table):
        return pd.concat(table.assign(**{column: level}) for level in levels).reset_index(drop=True)

    def led_by(own, rivals):
        return dict.fromkeys(rivals, 0.5) | {own: 0.5 + lead + wobble}

    def clusters(table, own):
        unpublished = {"default": 1}  # is no rival
        return at_both("level", ("event", "story"), folds(led_by(own, TABLES[table]) | unpublished, "NMI", "AMI"))

    def means(values):
        return pd.DataFrame({"level": "event", "method": list(TABLES["V"]), "NMI": values, "AMI": values})

    matchers = led_by("PP-GCN", [*peng_rules.MATCHERS, "PP-EW-GCN", "PA-GCN"]) | {"PP-SE-GCN": 0.5 + lead + wobble}
    pairs = at_both("task", ("event", "evolution"), folds(matchers, "accuracy", "F1"))
    ends = {"PP-GCN": [0.8 + lead + wobble] * 2, "PA-GCN": [0.8 + 0 * wobble, 0.8 - lead - wobble]}
    curves = [
        ("event", name, epoch, development, *accuracies)
        for name, both in ends.items()
        for epoch, development, accuracies in zip((700, 7000), (0.9, 0.8), both, strict=True)
    ]
    ranked = pd.DataFrame({"rank": range(4), "same": 0.5 + lead + wobble, "different": 0.5 + wobble})
    sizes = np.array([1000, 2000, 4000, 8000])
    construction = dict.fromkeys(PHASES, 1.0) | {
        "posts": sizes,
        "CPU total": sizes ** (1 + lead) * np.exp(wobble),
        "entity disambiguation": (1 + 3 * lead) * np.exp(2 * wobble),
    }
    stream = {"method": "paper", "hours": [0, 12, 24, 36], "posts": 50_000}
    whole = np.array([1, 1, 1, 12 * 3600 - sign])
    costs = {"whole slice": whole, "retrieval": whole * (0.1 - lead / 2 + wobble), "detection": 1 + lead + wobble}
    times = folds(dict.fromkeys(saeed.TIMED, 1) | {"WDHG": 1 - lead + wobble}, "seconds")
    return {
        "table1_folds": pairs,
        "gcn_folds": pairs,
        "fig6_long": frame("task,method,epoch,development,fold 0,fold 1,fold 2,fold 3", curves),
        "fig7_posts": ranked,
        "fig8_events": ranked,
        "fig9_thresholds": frame(
            "task,threshold,pair accuracy,AMI", [("event", 0.2, 0.9, 0.5 + lead), ("event", 0.5, 0.7, 0.5)]
        ),
        "table2_construction": pd.DataFrame(construction),
        "table_3": frame(
            "level,method,posts,NMI,NMI sd,seeds",
            [("event", "H-DBSCAN", 100, 0.901, sd, 3), ("event", "H-DBSCAN", 200, 0.8 + lead, None, 1)],
        ),
        "table_4": means(0.5 + lead + np.resize(wobble, 7)),
        "table_5": means(0.5),
        "table_4_folds": clusters("IV", "KIES"),
        "table_5_folds": clusters("V", "KIES"),
        "table_6_folds": clusters("VI", "H-DBSCAN"),
        "threads": frame(
            "level,posts,threads,seconds,other load",
            [("event", 100, threads, 1 + lead * (threads == 1) + noise, 0) for threads in (1, 2) for noise in wobble],
        ),
        "figure_12": pd.DataFrame(stream | costs | {"evolution": 1}),
        "figure_13": pd.DataFrame(stream | {"level": "event", "NMI": 0.88 + lead + wobble, "NMI of singletons": 0.8}),
        "true_rises": pd.DataFrame({"rise": 2 + lead + wobble}),
        "scores_folds": folds(led_by("centrality", ["growth", "product"]), "T-Recall@10", by="score"),
        "curves_folds": folds(led_by("WDHG", saeed.BASELINES), "T-Recall@20", "K-Precision@2"),
        "times": times.rename(columns={"fold": "slot", "seed": "stream"}),
    }


def save(folder, tables):
    for claim in TESTED:
        (figures := folder / claim.notebook / "figures").mkdir(parents=True, exist_ok=True)
        for name in claim.tables:
            tables[name].assign(source="planted <posts>").to_csv(figures / f"{name}.csv", index=False)


def judged(folder, **options):
    return scorecard(folder, **{"quick": False, "current": NOTEBOOKS, "notes": {}} | options)


def verdicts(card):
    return {found.claim: found.verdict for findings in card.values() for found in findings}


@pytest.mark.parametrize(("sign", "verdict"), [(1, HOLDS), (-1, FAILS)])
def test_every_rule_can_pass_and_can_fail(tmp_path, sign, verdict):
    save(tmp_path, planted(sign, 0.001))
    found = verdicts(judged(tmp_path))
    assert [claim.says for claim in TESTED if found[claim] != verdict] == []


@pytest.mark.parametrize("sign", [1, -1])
def test_the_same_leads_within_the_noise_are_inconclusive(tmp_path, sign):
    save(tmp_path, planted(sign, 0.3))
    found = verdicts(judged(tmp_path))
    assert [claim.says for claim in TESTED if found[claim] != INCONCLUSIVE and claim.test not in BOUNDS] == []


def test_a_light_stream_confirms_nothing_and_short_training_refutes_nothing():
    assert [check.outcome for check in peng_rules.keeps_up(planted(1, 0)["figure_12"].assign(posts=990))] == [OPEN]
    curves = planted(-1, 0.001)["fig6_long"].replace({"epoch": {700: 2, 7000: 24}})
    for rule in (peng_rules.angle_overfits, peng_rules.popularity_wins_in_the_end):
        assert [check.outcome for check in rule(curves)] == [OPEN]


def test_times_on_a_busy_machine_decide_nothing():
    times = planted(-1, 0.001)["threads"].assign(**{"other load": 1})
    assert [check.outcome for check in peng_rules.threads_help(times)] == [OPEN]


def test_a_task_that_the_paper_does_not_have_decides_nothing():
    ours, theirs = planted(-1, 0.001)["gcn_folds"].assign(task="related events"), planted(1, 0.001)["gcn_folds"]
    assert [check.outcome for check in peng_rules.learned_weights_help(pd.concat([ours, theirs]))] == [MET, MET]


def test_a_lead_must_be_over_every_rival_and_not_tiny():
    scores = {"ours": 0.8 + 0.01 * SWING, "steady": 0.7, "erratic": 0.6 + 0.3 * SWING}

    def check(ours, rivals=("steady",)):
        return leads("F1", folds(scores | {"ours": ours}, "F1"), "F1", "ours", rivals)

    assert check(scores["ours"]) == ("F1: ours 0.700, steady 0.600, lead 0.100 ± 0.006", MET)
    assert check(scores["ours"], scores) == ("F1: ours 0.700, erratic 0.500, lead 0.200 ± 0.167", OPEN)
    assert [check(value).outcome for value in (0.705, np.nan, 0.6)] == [OPEN, OPEN, NOT_MET]
    narrow_loss = 0.68 + 0.01 * SWING
    assert [check(narrow_loss, rivals).outcome for rivals in (["steady"], scores)] == [NOT_MET, OPEN]


def test_one_level_that_fails_is_enough(tmp_path):
    tables = planted(1, 0.001)
    tables["table_6_folds"].loc[lambda rows: (rows["level"] == "story") & (rows["method"] == "SKCG"), "AMI"] += 0.3
    save(tmp_path, tables)
    row = as_table(judged(tmp_path)).set_index("where").loc["Table VI"]
    assert (row["verdict"], row["ours"].count("(met)"), row["data"]) == (FAILS, 3, "planted <posts>")


def test_claims_without_their_corpus_or_a_current_notebook_are_not_run(tmp_path):
    save(tmp_path, planted(1, 0.001))
    (tmp_path / "32_topic_baselines/figures/curves_folds.csv").unlink()
    notes = {
        "32_topic_baselines": ["the corpus worldcup is missing"],
        "41_detection_baselines": ["its code has changed"],
    }
    table = as_table(judged(tmp_path, current=NOTEBOOKS - {"41_detection_baselines"}, notes=notes))
    assert table[table["verdict"] == NOT_RUN]["ours"].tolist() == [
        "41_detection_baselines: its code has changed",
        *["32_topic_baselines: the corpus worldcup is missing"] * 2,
    ]
    assert (table["verdict"] == UNTESTABLE).sum() == 6


@pytest.mark.parametrize("quick", [False, True])
def test_the_page_names_simulated_data_links_notebooks_and_escapes_text(tmp_path, quick):
    save(tmp_path, planted(1, 0.001))
    (tmp_path / "20_training/figures/fig6_training.png").touch()
    page = lxml.html.fromstring(
        as_html(judged(tmp_path, current=["20_training"]), quick=quick, link="{}.html", linked=["20_training"])
    )
    assert ("These verdicts are about simulated data" in page.text_content()) == quick
    assert set(page.xpath("//@href")) == {
        "20_training.html",
        *(f"20_training/{name}" for name in ("fig6_training.png", "gcn_folds.csv")),
    }
    assert "planted <posts>" in page.text_content() and len(page.xpath("//tr[td]")) == len(CLAIMS)


def test_every_table_and_result_figure_has_a_claim_with_a_rule_and_a_notebook():
    wanted = ["I II III IV V VI VII VIII 6 7 8 9 10 11 12 13", "2 5 6 7 8 9"]
    for claims, numbers in zip(PAPERS.values(), wanted, strict=True):
        assert set(numbers.split()) <= {word for claim in claims for word in re.findall(r"\w+", claim.where)}
    assert all(claim.test.__doc__ if claim.test else claim.untested for claim in CLAIMS)
    assert {path.stem for path in Path(__file__).parents[2].glob("notebooks/*.ipynb")} >= NOTEBOOKS
