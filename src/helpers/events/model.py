"""A detector's fitted settings, and the JSON file that holds them."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from helpers.errors import InputError, check_choice
from helpers.estimator import METHODS
from helpers.hin.schema import relations_of
from helpers.output import write_whole
from helpers.similarity.weighted import VECTORS

FORMAT = 1
SHIPPED = Path(__file__).with_name("models")


@dataclass(frozen=True)
class Level:
    """How posts are grouped into events, or events into stories. The paper's method uses the first two fields."""

    weights: dict[str, float]  # by meta-path
    threshold: float  # the least similarity that joins
    rarity: float = 0.0  # exponent of a node's inverse document frequency in its weight
    specificity: float = 0.0  # exponent of the length of a keyword's vector, which is short for everyday words
    decay: float = 0.0  # similarity is multiplied by (1 + hours apart / decay_hours) ** -decay
    decay_hours: float = 10.0
    bursts: bool = False  # whether events are then cut at lulls, and joined where they flare up together

    def __post_init__(self) -> None:
        numbers = {**asdict(self), **{f"the weight of {path}": weight for path, weight in self.weights.items()}}
        for name, value in numbers.items():
            if name != "weights" and not (isinstance(value, int | float) and math.isfinite(value) and value >= 0):
                raise InputError(f"{name} must be a number from 0, not {value!r}")
        if not (0 < self.threshold <= 1 and self.decay_hours > 0 and sum(self.weights.values()) > 0):
            raise InputError("the threshold must lie in (0, 1], and decay_hours and some weight must be above 0")
        relations_of(self.paths)

    @property
    def paths(self) -> list[str]:
        return [path for path, weight in self.weights.items() if weight > 0 and path != VECTORS]


@dataclass(frozen=True)
class Model:
    """All that `eventbook fit` learns. It holds numbers and settings, and nothing of the posts."""

    method: str
    event: Level
    story: Level
    knowledge: str | None = None  # name of the knowledge base that it was fitted with
    fitted_on: str = ""

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)

    @property
    def relations(self) -> set[str]:
        return relations_of(self.event.paths + self.story.paths)

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), json.dumps({"eventbook_model": FORMAT, **asdict(self)}, indent=2) + "\n")

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Model":
        return cls(**{**fields, "event": Level(**fields["event"]), "story": Level(**fields["story"])})


def load_model(path: str | Path) -> Model:
    try:
        fields = json.loads(Path(path).read_bytes())
        if (version := fields.pop("eventbook_model")) != FORMAT:
            raise InputError(f"it has format {version!r}, and this version of eventbook reads format {FORMAT}")
        return Model.from_dict(fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = f"it has no field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a model as `eventbook fit` writes it: {cause}") from error


def shipped_model(method: str = "default", *, knowledge: bool = False) -> Model:
    """Settings fitted on the TREC development data. The paper's method has a second set, for use with knowledge."""
    check_choice("method", method, METHODS)
    return load_model(SHIPPED / f"{method}{'-knowledge' if knowledge and method == 'paper' else ''}.json")
