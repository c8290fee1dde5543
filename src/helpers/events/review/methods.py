"""A paragraph for the methods section of a paper, with its references. It quotes no post and no path."""

import platform
from collections import Counter
from importlib.metadata import version
from typing import TYPE_CHECKING

from helpers import __version__
from helpers.events.edits.record import NOT_APPLIED
from helpers.events.method import Stage
from helpers.events.review import STABILITY
from helpers.events.review.stability import NEARBY, SHARE_KEPT

if TYPE_CHECKING:
    from helpers.events.result import Detection
    from helpers.events.review.validation import Validation

METHODS_FILE = "methods.txt"
LIBRARIES = ("NumPy", "SciPy", "pandas", "Numba", "WordLlama")
REFERENCES = {  # by the words that cite them
    "eventbook": f"The eventbook contributors. eventbook, version {__version__} [software].",
    "Peng et al.": (
        "Peng, H., Li, J., Song, Y., Yang, R., Ranjan, R., Yu, P. S. and He, L. (2021). Streaming social event"
        " detection and evolution discovery in heterogeneous information networks. ACM Transactions on Knowledge"
        " Discovery from Data."
    ),
    "Hennig": (
        "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data Analysis,"
        " 52(1), 258-271."
    ),
}


def methods(result: "Detection", validation: "Validation | None" = None) -> str:
    """A paragraph for a paper, with settings, versions, corrections, any `validation`, and references."""
    sentences = [*_data(result), *_method(result), *correction_sentences(result), *stability_sentences(result)]
    paragraph = " ".join([*sentences, *([validation.sentence()] if validation else [])])
    references = [reference for words, reference in REFERENCES.items() if words in paragraph]
    return "\n\n".join([paragraph, *references]) + "\n"


def _data(result: "Detection") -> list[str]:
    first, last = result.posts["time"].iloc[[0, -1]]
    sentences = [f"We analysed {len(result.posts):,} posts from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} UTC."]
    if result.selection:
        sentences.append(f"They were selected from the input as follows: {result.selection.rstrip('.')}.")
    if len(result.skipped):
        sentences.append(f"Rows of the input that were skipped as repeated or unreadable: {len(result.skipped):,}.")
    return [*sentences, f"With copies and retweets counted once, {len(result.instances.rows):,} had keywords."]


def _method(result: "Detection") -> list[str]:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    settings = "; ".join(f"{name}: {value}" for name, value in {"method": result.model.name, **result.settings}.items())
    sentences = [
        f"We grouped them with eventbook {__version__} (Python {platform.python_version()}, {libraries}).",
        *stage_sentences(result),
        f"The settings were: {settings}.",
    ]
    if result.tuning:
        sentences.append(f"The detail was chosen by {len(result.tuning.pairs)} pairs that were not used to validate.")
    return sentences


def stage_sentences(result: "Detection") -> list[str]:
    """How each stage of the method groups. The report prints these too, so they hold no text of the user's."""
    model, network = result.model, result.instances.network
    stages: list[tuple[str, Stage]] = [("Events were", model.event)]
    if model.fold:
        stages = [("Threads were", model.event), ("Threads were then", model.fold)]
    return [f"{start} {stage.description(network)}." for start, stage in [*stages, ("Stories were", model.story)]]


def correction_sentences(result: "Detection") -> list[str]:
    actions = Counter(edit.action for edit, outcome in result.edits if outcome.status != NOT_APPLIED)
    listed = ", ".join(f"{action}: {count}" for action, count in actions.items())
    sentences = [f"We then corrected the result ({listed})."] if actions else []
    if dropped := result.posts["event"].isna().sum():
        sentences.append(f"The events that we dropped held {dropped:,} posts.")
    return [*sentences, f"The result has {len(result.events):,} events in {len(result.stories):,} stories."]


def stability_sentences(result: "Detection") -> list[str]:
    if STABILITY not in result.events or (scores := result.events[STABILITY].dropna()).empty:
        return []
    return [
        f"We repeated the detection on random {SHARE_KEPT:.0%} samples of the distinct posts, at {min(NEARBY)} to"
        f" {max(NEARBY)} times the detail. The {len(scores)} leading events came back with a mean best Jaccard overlap"
        f" (Hennig, 2007) of {scores.min():.2f} to {scores.max():.2f}, with a median of {scores.median():.2f}."
    ]
