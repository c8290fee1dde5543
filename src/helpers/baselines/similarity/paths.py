"""Dense meta-path counts for KnowSim, and KIES in the baselines' interface."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure
from helpers.core.parallel import row_blocks
from helpers.events.catalogue import shipped_model
from helpers.hin.build import build_network
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network
from helpers.similarity.kies import Kies, Path, kies, path_term

_BLOCK = 128  # columns at a time, which stay in the processor's cache


def network_of(corpus: Corpus, knowledge: KnowledgeBase | None) -> Network:
    return build_network(corpus.posts, knowledge=knowledge, tokens=corpus.tokens, seed=corpus.seed)


def path_counts(path: Path) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks of columns of the path's symmetric matrix of instance counts, each from its own first row down."""
    for block in row_blocks(path.ends.shape[0], _BLOCK):
        reach = reduce(lambda right, step: step @ right, reversed(path.middle), path.ends[block].T.toarray(order="C"))
        yield block, path.ends[block.start :] @ reach


def mirrored(lower: np.ndarray) -> np.ndarray:
    """The same matrix, with the blocks that `path_counts` leaves out filled in."""
    for block in row_blocks(len(lower), _BLOCK):
        lower[block, block.stop :] = lower[block.stop :, block].T
    return lower


def dense_kies(measure: Kies) -> np.ndarray:
    """Eq. 1 for every two instances."""
    total = np.zeros((len(measure),) * 2, np.float32)
    for path, weight in zip(measure.paths, measure.weights.tolist(), strict=True):
        for block, counts in path_counts(path):
            below = slice(block.start, None)
            total[below, block] += weight * path_term(counts, path.loops[below, None], path.loops[block])
    return mirrored(total)


def kies_matrix(knowledge: KnowledgeBase | None, corpus: Corpus, *, weights: str) -> np.ndarray:
    """KIES between posts, with the shipped model's "event" or "story" weights."""
    level = getattr(shipped_model("paper", knowledge=knowledge is not None), weights)
    return dense_kies(kies(corpus.once(network_of, knowledge), level.weights))


def evolution_matrix(knowledge: KnowledgeBase | None, corpus: Corpus) -> np.ndarray:
    """For two posts, the KIES of the events that the shipped model finds them in (EIMIE); 1 within an event."""
    model, network = shipped_model("paper", knowledge=knowledge is not None), corpus.once(network_of, knowledge)
    events = model.find_events(network)
    between = dense_kies(kies(network.pool(events), model.story.weights))
    np.fill_diagonal(between, 1)
    return between[np.ix_(events, events)]


def kies_measure(knowledge: KnowledgeBase | None = None, *, evolution: bool = False) -> Measure:
    """KIES between posts or, for `evolution`, between their events."""
    if evolution:
        return Measure("KIES", partial(evolution_matrix, knowledge), seeded=True)
    return Measure("KIES", partial(kies_matrix, knowledge), {"weights": ("event", "story")}, seeded=True)
