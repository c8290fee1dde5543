"""Every rule on planted tables: one that bears its claim out, one that contradicts it, and one drowned in noise."""

import re
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest

from helpers.evaluation.claims import peng, saeed
from helpers.evaluation.claims.page import as_html
from helpers.evaluation.claims.rules import Estimate, leads
from helpers.evaluation.claims.scorecard import FAILS, HOLDS, NOT_RUN, PAPERS, PRIVATE, as_table, scorecard
from helpers.evaluation.clustering.published import TABLES
from helpers.evaluation.timing.pairs import PHASES

CLAIMS = [claim for claims in PAPERS.values() for claim in claims]
TESTED = [claim for claim in CLAIMS if claim.test]
NOTEBOOKS = {claim.notebook for claim in CLAIMS} - {""}
# These compare a worst case or a single sweep with a bound, and have no spread.
BOUNDS = (peng.pair_threshold_clusters, peng.keeps_up, saeed.window_is_quick)


def frame(columns, rows):
    return pd.DataFrame(rows, columns=columns.split(","))


def planted(sign, sd):
    """The tables by name. Each claim is true of them if `sign` is 1 and false if -1; `sd` is the noise."""
    lead, wobble = 0.1 * sign, sd * np.array([1, -1, -1, 1])
    steps = dict.fromkeys(peng.MATCHERS, 0) | {"PP-GCN": 2, "PP-SE-GCN": 1, "PP-EW-GCN": 0, "PA-GCN": 0}
    pairs = frame(
        "task,method,accuracy,accuracy SD,F1,F1 SD",
        [(task, name, *[0.6 + lead * n, sd] * 2) for task in ("event", "evolution") for name, n in steps.items()],
    )

    def clusters(table, own, shift=0):
        rows = [
            (level, name, 0.5, *[0.5 + lead * (name == own) + shift + 5 * sd * (-1) ** n * bool(shift), sd] * 2)
            for level in ("event", "story")
            for n, name in enumerate(TABLES[table])
        ]
        unpublished = ("event", "default", None, 1, 0, 1, 0)  # is no rival
        return frame("level,method,paper's NMI,NMI,NMI sd,AMI,AMI sd", [*rows, unpublished])

    def curves(by, own, rivals):
        rows = [
            (name, k, *[(value := 0.5 + lead * (name == own)), value - 2 * sd, value + 2 * sd] * 2)
            for name in (own, *rivals)
            for k in (2, 10, 20)
        ]
        columns = [f"{score}{end}" for score in ("T-Recall", "K-Precision") for end in ("", " low", " high")]
        return frame(",".join([by, "K", *columns]), rows)

    falls = [("PA-GCN", seed, 0.2 + lead + error) for seed, error in enumerate(wobble)] + [("PP-GCN", 0, 0.2)]
    ranked = pd.DataFrame({"rank": range(4), "same": 0.5 + lead + wobble, "different": 0.5 + wobble})
    sizes = np.array([1000, 2000, 4000, 8000])
    construction = dict.fromkeys(PHASES, 1.0) | {
        "posts": sizes,
        "CPU total": sizes ** (1 + lead) * np.exp(wobble),
        "entity disambiguation": (1 + 3 * lead) * np.exp(2 * wobble),
    }
    stream = {"method": "paper", "hours": [0, 12, 24, 36], "posts": 10}
    milliseconds = dict.fromkeys(saeed.TIMED, 10) | {"WDHG": 10 - 10 * lead, "BNgram": 10 + 10 * lead}
    topics = curves("method", "WDHG", saeed.BASELINES)
    return {
        "table1_matching": pairs,
        "gcn_scores": pairs,
        "fig6_training": frame(
            "task,method,seed,epoch,accuracy",
            [("event", name, seed, epoch, 1 - fall * epoch) for name, seed, fall in falls for epoch in (1, 0)],
        ),
        "fig7_posts": ranked,
        "fig8_events": ranked,
        "fig9_thresholds": frame(
            "task,threshold,pair accuracy,AMI", [("event", 0.2, 0.9, 0.5 + lead), ("event", 0.5, 0.7, 0.5)]
        ),
        "table2_construction": pd.DataFrame(construction),
        "table_3": frame(
            "level,method,posts,NMI,NMI sd",
            [("event", "H-DBSCAN", 100, 0.9, sd), ("event", "H-DBSCAN", 200, 0.8 + lead, sd)],
        ),
        "table_4": clusters("IV", "KIES"),
        "table_5": clusters("V", "KIES", -lead),
        "table_6": clusters("VI", "H-DBSCAN"),
        "threads": frame(
            "level,posts,threads,seconds",
            [("event", 100, threads, 1 + lead * (threads == 1) + noise) for threads in (1, 2) for noise in wobble],
        ),
        "table_7": pd.DataFrame({"meta-path": "IEI", "retrieved posts": 5000, "CPU seconds": 18 * (1 - lead + wobble)}),
        "figure_12": pd.DataFrame(
            stream | {"whole slice": [1, 1, 1, 12 * 3600 - sign], "detection": 1 + lead + wobble, "evolution": 1}
        ),
        "figure_13": pd.DataFrame(stream | {"level": "event", "NMI": 0.88 + lead + wobble, "NMI of singletons": 0.8}),
        "graph_scores": pd.DataFrame({"AC": [1, 1 + lead, 1]}),
        "heartbeat": pd.DataFrame({"centrality": 1 + wobble}),
        "scores": curves("score", "centrality", ["growth", "product"]),
        "curves_keywords": topics,
        "facup_keywords": topics,
        "windows": pd.DataFrame({"method": "WDHG", "seconds": 60 * (1 - 5 * lead) * (1 + wobble)}),
        "means": frame("method,milliseconds", milliseconds.items()),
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


def test_the_same_leads_within_the_noise_do_not_hold(tmp_path):
    save(tmp_path, planted(1, 0.3))
    found = verdicts(judged(tmp_path))
    assert [claim.says for claim in TESTED if found[claim] == HOLDS and claim.test not in BOUNDS] == []


def test_a_lead_must_be_over_every_rival_and_not_tiny():
    scores = {"ours": Estimate(0.8, 0.01), "steady": Estimate(0.7), "erratic": Estimate(0.6, 0.2)}
    assert leads("F1", scores, "ours", ["steady"]) == ("F1: ours 0.800 ± 0.010, steady 0.700", True)
    assert leads("F1", scores, "ours", scores) == (
        "F1: ours 0.800 ± 0.010, erratic 0.600 ± 0.200, too close to call",
        False,
    )
    for value in (0.705, np.nan):
        assert not leads("F1", scores | {"ours": Estimate(value)}, "ours", ["steady"]).passed


def test_one_level_that_fails_is_enough(tmp_path):
    tables = planted(1, 0.001)
    tables["table_6"].loc[lambda rows: (rows["level"] == "story") & (rows["method"] == "SKCG"), "AMI"] = 0.9
    save(tmp_path, tables)
    row = as_table(judged(tmp_path)).set_index("where").loc["Table VI"]
    assert (row["verdict"], row["ours"].count("(met)"), row["data"]) == (FAILS, 3, "planted <posts>")


def test_claims_without_their_corpus_or_a_current_notebook_are_not_run(tmp_path):
    save(tmp_path, planted(1, 0.001))
    (tmp_path / "32_topic_baselines/figures/facup_keywords.csv").unlink()
    notes = {"32_topic_baselines": ["the corpus facup is missing"], "41_detection_baselines": ["its code has changed"]}
    table = as_table(judged(tmp_path, current=NOTEBOOKS - {"41_detection_baselines"}, notes=notes))
    assert table[(table["verdict"] == NOT_RUN) & (table["notebook"] != "")]["ours"].tolist() == [
        "41_detection_baselines: its code has changed",
        "32_topic_baselines: the corpus facup is missing",
    ]
    assert (table["verdict"] == PRIVATE).sum() == 3


@pytest.mark.parametrize("quick", [False, True])
def test_the_page_names_simulated_data_links_notebooks_and_escapes_text(tmp_path, quick):
    save(tmp_path, planted(1, 0.001))
    page = lxml.html.fromstring(as_html(judged(tmp_path), quick=quick, link="{}.html", linked=["20_training"]))
    assert ("These verdicts are about simulated data" in page.text_content()) == quick
    assert set(page.xpath("//@href")) == {"20_training.html"}
    assert "planted <posts>" in page.text_content() and len(page.xpath("//tr[td]")) == len(CLAIMS)


def test_every_table_and_result_figure_has_a_claim_with_a_rule_and_a_notebook():
    wanted = ["I II III IV V VI VII VIII 6 7 8 9 10 11 12 13", "2 5 6 7 8 9"]
    for claims, numbers in zip(PAPERS.values(), wanted, strict=True):
        assert set(numbers.split()) <= {word for claim in claims for word in re.findall(r"\w+", claim.where)}
    assert all(claim.test.__doc__ if claim.test else claim.untested for claim in CLAIMS)
    assert {path.stem for path in Path(__file__).parents[2].glob("notebooks/*.ipynb")} >= NOTEBOOKS
