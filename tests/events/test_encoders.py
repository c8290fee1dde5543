import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector, InputError, fit_model
from helpers.cli import main
from helpers.datasets.simulator.awkward import simulate_awkward
from helpers.events.scores import cluster_scores
from helpers.similarity import vector_candidates
from helpers.text import encoders
from helpers.text.encoders import Encoder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def two_languages(size=200):
    """Each subject is told in two sets of invented words. A post's vector is its subject's, with noise."""
    one, other = simulate_awkward("templates", size), simulate_awkward("templates", size, seed=1)
    posts = pd.concat([one, other.assign(id="other-" + other["id"])]).sample(frac=1, random_state=0, ignore_index=True)
    random = np.random.default_rng(0)
    meanings = random.normal(size=(size, 48))[posts["event"].astype(int)]
    return posts, meanings + 0.2 * random.normal(size=meanings.shape)


@pytest.mark.parametrize("block", [1024, 16])
def test_given_vectors_join_posts_that_share_no_word(block, monkeypatch):
    monkeypatch.setattr(vector_candidates, "BLOCK", block)
    posts, vectors = two_languages(500)
    assert cluster_scores(posts["event"], EventDetector().fit(posts).story_labels_)["ARI"] < 0.7
    detector = EventDetector(encoder=vectors).fit(posts)
    assert cluster_scores(posts["event"], detector.labels_)["ARI"] == 1
    assert cluster_scores(posts["event"], detector.story_labels_)["ARI"] == 1


def test_a_file_of_vectors_follows_the_rows_of_the_input_with_skipped_ones(tmp_path):
    posts, vectors = two_languages()
    posts.loc[3, "text"], vectors[3] = "", np.nan
    posts.to_csv(tmp_path / "posts.csv", index=False)
    np.save(tmp_path / "vectors.npy", vectors)
    options = ["--out", str(tmp_path / "out"), "--encoder", str(tmp_path / "vectors.npy")]
    assert main(["detect", str(tmp_path / "posts.csv"), *options]) == 0
    found = pd.read_csv(tmp_path / "out" / "posts.csv")
    assert len(found) == len(posts) - 1
    assert cluster_scores(found["input_event"], found["story"])["ARI"] == 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda vectors: vectors[1:], "has 399 vectors, and the input has 400 rows"),
        (lambda vectors: vectors[:, 0], "table of numbers"),
        (lambda vectors: vectors[:, :0], "table of numbers"),
        (lambda vectors: np.where(np.arange(400)[:, None] == 6, np.inf, vectors), "row 7"),
        (lambda vectors: vectors.astype(object), "no array of numbers"),  # a pickle, which is never opened
    ],
)
def test_bad_vectors_name_their_file_and_the_cause(spoil, cause, tmp_path):
    posts, vectors = two_languages()
    np.save(tmp_path / "vectors.npy", spoil(vectors))
    with pytest.raises(InputError, match=f"vectors.npy.*{cause}"):
        EventDetector(encoder=tmp_path / "vectors.npy").detect(posts)


def test_an_encoder_is_refused_where_it_would_do_nothing_and_asked_for_where_it_was_fitted():
    posts, vectors = two_languages()
    with pytest.raises(InputError, match="takes no encoder"):
        EventDetector(method="paper", encoder=vectors).detect(posts)
    with pytest.raises(InputError, match="name it with --encoder"):
        EventDetector(model=fit_model(posts, encoder=vectors)).detect(posts)


def test_a_slow_encoder_sees_a_few_posts_of_each_group():
    posts, vectors = two_languages(500)
    seen = []

    class Slow(Encoder):
        slow = True

        def encode(self, chosen):
            seen.extend(chosen["id"])
            return vectors[pd.Index(posts["id"]).get_indexer(chosen["id"])]

    assert cluster_scores(posts["event"], EventDetector(encoder=Slow()).fit_predict(posts))["ARI"] == 1
    assert len(seen) == 10 * 5


def test_the_real_multilingual_model_joins_languages_and_encodes_a_text_once(monkeypatch, tmp_path):
    pytest.importorskip("sentence_transformers")
    monkeypatch.setenv("EVENTBOOK_CACHE", str(tmp_path))
    texts = {
        "fire": [
            "A huge fire is burning in the harbour warehouse",
            "Un incendio enorme arde en el almacén del puerto",
            "На складе в порту горит огромный пожар",
        ],
        "strike": [
            "Train drivers are on strike for higher wages",
            "Los maquinistas están en huelga por salarios más altos",
            "Машинисты поездов бастуют, требуя повышения зарплаты",
        ],
        "whale": [
            "A whale has been stranded on the beach",
            "Una ballena quedó varada en la playa",
            "Кит выбросился на пляж",
        ],
    }
    posts = pd.Series(texts).explode().rename("text").rename_axis("story").reset_index().assign(time="2024-05-01 12:00")
    stories = EventDetector(encoder=MULTILINGUAL).fit(posts).story_labels_
    assert cluster_scores(posts["story"], stories)["ARI"] == 1
    assert len(set(EventDetector().fit(posts).story_labels_)) == len(posts)
    with_others = encoders.SentenceEncoder(MULTILINGUAL).encode(posts)
    alone = [encoders._sentence_model(MULTILINGUAL).encode([text])[0] for text in posts["text"]]
    np.testing.assert_allclose(with_others, alone, rtol=1e-3, atol=1e-4)
    monkeypatch.setattr(encoders, "_sentence_model", None)
    assert EventDetector(encoder=MULTILINGUAL).fit(posts).story_labels_.tolist() == stories.tolist()
