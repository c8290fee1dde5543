"""The methods that have a name, their shipped models, and the reading of model files."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.core.errors import InputError, check_choice
from helpers.events.default.method import DefaultMethod
from helpers.events.model import FORMAT, Model
from helpers.events.paper.method import PaperMethod

MODELS: dict[str, type[Model]] = {model.name: model for model in (DefaultMethod, PaperMethod)}
SHIPPED = Path(__file__).with_name("models")


def model_from_dict(fields: dict[str, Any]) -> Model:
    """The inverse of `Model.to_dict`."""
    rest = dict(fields)
    check_choice("method", name := rest.pop("method"), MODELS)
    event, story = rest.pop("event"), rest.pop("story")
    # Format 1 had no fold. Its `bursts` also joined what flared up together, which the fold now does.
    fold = rest.pop("fold", {} if event.get("bursts") else None)
    return replace(MODELS[name].from_stages(event, story, fold), **rest)


def load_model(path: str | Path) -> Model:
    try:
        fields = json.loads(Path(path).read_bytes())
        if (version := fields.pop("eventbook_model")) not in range(1, FORMAT + 1):  # format 2 only added fields
            raise InputError(f"it has format {version!r}, and this version of eventbook reads formats 1 to {FORMAT}")
        return model_from_dict(fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = f"it has no field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a model as `eventbook fit` writes it: {cause}") from error


def shipped_model(method: str = "default", *, knowledge: bool = False, encoder: bool = False) -> Model:
    """The model that comes with a method: the one fitted with a knowledge base or an encoder, if it has such a one."""
    check_choice("method", method, MODELS)
    names = [f"{method}-{kind}" for kind, used in {"knowledge": knowledge, "encoder": encoder}.items() if used]
    return load_model(next(filter(Path.exists, (SHIPPED / f"{name}.json" for name in [*names, method]))))
