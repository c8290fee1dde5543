"""Average linkage on the cosines of all-MiniLM-L6-v2 sentence vectors. It needs the extra `transformers`."""

import hashlib
import io
import json
from collections.abc import Sequence
from importlib.util import find_spec
from time import process_time

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.dendrogram import LIMIT, cut, dendrogram
from helpers.baselines.detection.method import Method, steps
from helpers.core.errors import InputError
from helpers.core.folders import cache_folder
from helpers.posts.output import write_whole

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def installed() -> bool:
    return find_spec("sentence_transformers") is not None


def sentence_vectors(texts: Sequence[str], *, model: str = MODEL) -> tuple[np.ndarray, float]:
    """Texts x dimensions in rows of length 1, and the CPU seconds that encoding took, the model's loading aside.

    Both are kept in the cache folder under the model and the texts alone, so they outlive any change to the code.
    """
    key = hashlib.sha256(json.dumps([model, list(texts)]).encode()).hexdigest()
    path = cache_folder() / "sentence-vectors-1" / f"{key}.npz"
    if not path.exists():
        vectors, seconds = _encode(list(texts), model)
        np.savez(file := io.BytesIO(), vectors=vectors, seconds=seconds)
        write_whole(path, file.getvalue())
    with np.load(path) as stored:
        return stored["vectors"], float(stored["seconds"])


def _encode(texts: list[str], model: str) -> tuple[np.ndarray, float]:
    if not installed():
        raise InputError(f"{model} needs sentence-transformers: pip install -e '.[transformers]'")
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, device="cpu")
    began = process_time()
    vectors = encoder.encode(texts, normalize_embeddings=True, show_progress_bar=len(texts) > 1000)
    return np.asarray(vectors), process_time() - began


def average_linkage(corpus: Corpus, *, threshold: float) -> np.ndarray:
    return cut(corpus.once(_dendrogram), threshold)


def _dendrogram(corpus: Corpus) -> np.ndarray:
    began = process_time()
    vectors, seconds = sentence_vectors(corpus.posts["text"].tolist())
    corpus.saved_seconds += seconds - (process_time() - began)
    return dendrogram(lambda rows, columns: vectors[rows] @ vectors[columns].T, len(vectors))


MINILM = Method("MiniLM average linkage", average_linkage, {"threshold": steps(0.1, 0.9, 0.02)}, limit=LIMIT)
