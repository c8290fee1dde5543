"""Learns text/style.json from public labels: `python -m helpers.evaluation.timeline.training`.

What is informative comes from CrisisLex T26 (Olteanu et al. 2015), and what is abusive from Davidson et al. 2017.
The file holds single words and their weights, and no post.
"""

import json

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from helpers.core.arrays import membership, renumber
from helpers.datasets import corpus_files, load_trec, load_wikinews
from helpers.posts.texts import decode_entities
from helpers.text.style import MODEL_FILE, SHAPES, StyleModel, shape_features, word_scale
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import MENTION, Tokens

FEWEST_CRISES = 13  # a word is learned only if half of the crises use it, so that none of them lends it its subject
REGULARISATION = 0.1
ABUSIVE_WEIGHT = 1.5  # log-odds of abuse that a word must add by itself
ABUSIVE_SHARE = 0.8  # of the posts with the word, which keeps out the names of those who are abused
EDITED_USES = 3  # a word is not abusive by itself if so many entries of Wikipedia's news use it
_INFORMATIVE, _UNJUDGED = "Related and informative", "Not applicable"


def judged_posts() -> pd.DataFrame:
    """The distinct posts of T26 that could be judged: their `text` and `crisis`, and whether they are `informative`."""
    crises = []
    for file in corpus_files("crisislex", containing="/CrisisLexT26/"):
        rows = pd.read_csv(file, dtype="str", keep_default_na=False, lineterminator="\n")
        labels = rows.iloc[:, -1].str.strip()
        posts = pd.DataFrame({"text": rows.iloc[:, 1], "informative": labels == _INFORMATIVE})
        crises.append(posts[labels != _UNJUDGED].assign(crisis=file.parent.name))
    posts = pd.concat(crises, ignore_index=True)
    return posts.assign(text=_plain(posts["text"])).drop_duplicates("text", ignore_index=True)


def informative_features(posts: pd.DataFrame) -> tuple[csr_array, list[str]]:
    """Posts x the shapes and then the words, and those words."""
    tokens = tokenize(posts["text"])
    counts, words = _word_counts(tokens)
    spread = ((membership(renumber(posts["crisis"].to_numpy())) @ counts) > 0).sum(axis=0)
    kept = np.flatnonzero((spread >= FEWEST_CRISES) & ~pd.Series(words).str.contains(r"\d").to_numpy())
    features = hstack([csr_array(shape_features(tokens)), diags_array(word_scale(tokens)) @ counts[:, kept]])
    return features.tocsr(), words[kept].tolist()


def informative_model() -> LogisticRegression:
    return LogisticRegression(C=REGULARISATION, class_weight="balanced", max_iter=1000)


def held_out_auc(posts: pd.DataFrame, *, folds: int = 5) -> float:
    """The area under the ROC curve, with each crisis scored by a model that was fitted without it."""
    features, _ = informative_features(posts)
    labels, crises = posts["informative"], posts["crisis"]
    scores = cross_val_predict(
        informative_model(), features, labels, groups=crises, cv=GroupKFold(folds), method="decision_function"
    )
    return float(roc_auc_score(labels, scores))


def abusive_words(reports: pd.Series) -> list[str]:
    """The words that alone make a post likely to be judged hateful or offensive.

    `reports` are further posts that count as clean.
    """
    (file,) = corpus_files("offensive")
    rows = pd.read_csv(file)
    counts, words = _word_counts(tokenize(pd.concat([_plain(rows["tweet"]), reports])))
    labels = np.r_[rows["class"] < 2, np.zeros(len(reports), bool)]  # 2 is "neither"
    holds = counts > 0
    model = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0).fit(holds, labels)
    share = (labels.astype(float) @ holds) / (holds.sum(axis=0) + 1)
    in_news, news_words = _word_counts(tokenize(load_wikinews()["text"]))
    edited = set(news_words[(in_news > 0).sum(axis=0) >= EDITED_USES])
    marked = words[(model.coef_[0] >= ABUSIVE_WEIGHT) & (share >= ABUSIVE_SHARE)]
    return [word for word in marked if word.isalpha() and word not in edited]


def fit_style() -> StyleModel:
    posts = judged_posts()
    features, words = informative_features(posts)
    model = informative_model().fit(features, posts["informative"])
    weights = model.coef_[0].round(2).tolist()
    return StyleModel(
        intercept=round(float(model.intercept_[0]), 2),
        shapes=dict(zip(SHAPES, weights, strict=False)),
        words={word: weight for word, weight in zip(words, weights[len(SHAPES) :], strict=True) if weight},
        abusive=abusive_words(
            pd.concat([posts["text"][posts["informative"]], load_trec("stories", "development")["text"]])
        ),
    )


def _plain(texts: pd.Series) -> pd.Series:
    """Without HTML's entities, which reading a file undoes too."""
    return texts.map(decode_entities)


def _word_counts(tokens: Tokens) -> tuple[csr_array, np.ndarray]:
    """Posts x words and signs, without mentions, and those words."""
    codes, words = tokens.spellings
    kept = (tokens.kinds != MENTION)[tokens.ids]
    places = tokens.posts[kept], codes[tokens.ids[kept]]
    return csr_array((np.ones(kept.sum()), places), (len(tokens), len(words))), np.asarray(words)


if __name__ == "__main__":
    MODEL_FILE.write_text(json.dumps(fit_style()._asdict(), ensure_ascii=False, indent=0) + "\n", encoding="utf-8")
