"""A store keeps the model, knowledge base and settings that it was started with, and refuses others."""

import hashlib
import io
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import pandas as pd

from helpers.core.errors import InputError
from helpers.core.spans import format_span, span_seconds
from helpers.events.catalogue import load_model, model_from_dict
from helpers.events.detector import EventDetector, open_knowledge
from helpers.events.method import Horizons
from helpers.events.model import Model
from helpers.events.pipeline import Pipeline
from helpers.hin.build import build_network
from helpers.hin.knowledge import COLUMNS, KnowledgeBase
from helpers.stream.store.database import StreamStore
from helpers.stream.store.intake import last_arrival
from helpers.text.rules import TextRules

SLICE = "30min"
_SPANS = ("slice", "event_horizon", "story_horizon")
_OF_THE_DETECTOR = ("detail", "event_horizon", "story_horizon", "entities", "seed", "language", "stop_words")
_TOO_LONG_TO_SHOW = {"model": "model", "knowledge": "knowledge base", "stop_words": "list of stop words"}


@dataclass(frozen=True)
class Setup:
    pipeline: Pipeline
    slice: float  # seconds
    detail: float

    @property
    def horizons(self) -> Horizons:
        return self.pipeline.horizons

    @property
    def rules(self) -> TextRules:
        return self.pipeline.rules


def adopt(store: StreamStore, options: Mapping[str, Any]) -> Setup:
    """The store's setup: recorded from the options that were given if it has none, and else checked against them."""
    options = {**options, **({"knowledge": open_knowledge(options["knowledge"])} if "knowledge" in options else {})}
    given = _comparable(options)
    if (recorded := store.get("settings")) and last_arrival(store):
        recorded["model"] = model_from_dict(recorded["model"]).to_dict()
        for name, value in given.items():
            if value != recorded[name]:
                raise InputError(
                    f"{store.folder}: this store was started with {_describe(name, recorded[name])}; "
                    f"leave --{name.replace('_', '-')} out to go on with that, or name a new --store"
                )
        return stored_setup(store)

    detector = EventDetector(**{name: value for name, value in options.items() if name != "slice"})
    model, knowledge = detector.chosen_model(), options.get("knowledge")
    # An extractor that cannot run must be refused before the store is bound to it.
    trial = pd.DataFrame({"time": [pd.Timestamp(0, tz="UTC")], "text": ["Dam breaks"]})
    build_network(trial, relations={"IE"}, entities=detector.pipeline().entities)
    chosen = {name: getattr(detector, name) for name in _OF_THE_DETECTOR}
    settings = _comparable({**chosen, "slice": SLICE, "method": model.name, "model": model, "knowledge": None})
    with store.transaction():
        store.put("settings", settings | given)
        store.put("identity", store.get("identity") or uuid.uuid4().hex)
        if knowledge:
            store.put("knowledge", knowledge.name)
            for name, table in knowledge.tables.items():
                store.put(f"knowledge {name}", table.to_parquet(index=False))
    return stored_setup(store)


def stored_setup(store: StreamStore) -> Setup:
    if not (settings := store.get("settings")):
        raise InputError(f"{store.folder}: the store holds nothing yet")
    knowledge = None
    if settings["knowledge"]:
        tables = {name: pd.read_parquet(io.BytesIO(store.get(f"knowledge {name}"))) for name in COLUMNS}
        knowledge = KnowledgeBase(store.get("knowledge"), **tables)
    options = {name: settings[name] for name in _OF_THE_DETECTOR}
    options |= {name: timedelta(seconds=options[name]) for name in _SPANS if name in options}
    detector = EventDetector(model=model_from_dict(settings["model"]), knowledge=knowledge, **options)
    return Setup(detector.pipeline(), settings["slice"], settings["detail"])


def _comparable(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as JSON values that are equal when they mean the same: 1h and 60min, or a file that was moved."""
    values: dict[str, Any] = dict(options)
    values |= {name: span_seconds(options[name]) for name in _SPANS if name in options}
    if values.get("slice", 1) < 1:
        raise InputError("a slice must last at least 1s")
    rules = TextRules.of(options.get("language"), options.get("stop_words"))
    text = {"language": rules.language, "stop_words": sorted(rules.stop_words)}
    values |= {name: value for name, value in text.items() if name in options}
    if (model := values.get("model")) is not None:
        values["model"] = (model if isinstance(model, Model) else load_model(model)).to_dict()
    if (knowledge := values.get("knowledge")) is not None:
        hashes = (pd.util.hash_pandas_object(table, index=False).to_numpy() for table in knowledge.tables.values())
        values["knowledge"] = hashlib.sha256(b"".join(rows.tobytes() for rows in hashes)).hexdigest()
    return values


def _describe(name: str, value: Any) -> str:
    option = f"--{name.replace('_', '-')}"
    if name in _TOO_LONG_TO_SHOW:
        return f"{'another' if value else 'no'} {_TOO_LONG_TO_SHOW[name]}"
    return f"no {option}" if value is None else f"{option} {format_span(value) if name in _SPANS else value}"
