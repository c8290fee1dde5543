"""Doc2Vec features: the matrix X of Peng et al., §3."""

from collections.abc import Sequence

import numpy as np

from helpers.hin.network import Network
from helpers.text.vectors import unit_rows

_PASSES = 30


def doc2vec(networks: Sequence[Network], *, dimensions: int = 64, seed: int = 0) -> np.ndarray:
    """Instances x dimensions, centred and of length 1: PV-DBOW over the keywords, one network after another.

    They are the vectors of training on one worker, since gensim's `infer_vector` differs from call to call.
    """
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    documents = []
    for network in networks:
        keywords, names = network.relations["IK"], network.nodes["K"]["name"].to_numpy(object)
        documents += [words.tolist() for words in np.split(names[keywords.indices], keywords.indptr[1:-1])]
    tagged = [TaggedDocument(words, [number]) for number, words in enumerate(documents)]
    model = Doc2Vec(
        tagged, dm=0, vector_size=dimensions, min_count=1, sample=0, alpha=0.05, epochs=_PASSES, seed=seed, workers=1
    )
    return unit_rows(model.dv.vectors - model.dv.vectors.mean(axis=0))
