"""A store keeps the model, knowledge base and settings that it was started with, and refuses others."""

import hashlib
import io
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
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
from helpers.stream.retrieval import as_posts
from helpers.stream.store import Store

SLICE = "30min"
_SPANS = ("slice", "event_horizon", "story_horizon")


@dataclass(frozen=True)
class Setup:
    model: Model  # with `detail` applied
    slice: float  # seconds
    horizons: Horizons
    knowledge: KnowledgeBase | None
    entities: str
    seed: int
    detail: float

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline(
            method=self.model, horizons=self.horizons, knowledge=self.knowledge, entities=self.entities, seed=self.seed
        )


def adopt(store: Store, options: Mapping[str, Any]) -> Setup:
    """The store's setup: recorded from the options that were given if it has none, and else checked against them."""
    options = {**options, **({"knowledge": open_knowledge(options["knowledge"])} if "knowledge" in options else {})}
    given = _comparable(options)
    if (recorded := store.get("settings")) and store.value("SELECT 1 FROM posts LIMIT 1"):
        recorded["model"] = model_from_dict(recorded["model"]).to_dict()
        for name, value in given.items():
            if value != recorded[name]:
                raise InputError(
                    f"{store.folder}: this store was started with {_describe(name, recorded[name])}; "
                    f"leave --{name.replace('_', '-')} out to go on with that, or name a new --store"
                )
        return stored_setup(store)

    detector = EventDetector(**{name: value for name, value in options.items() if name != "slice"})
    plain, knowledge = detector.chosen_model(), options.get("knowledge")
    model = plain.adjusted(detail=detector.detail)
    # An extractor that cannot run must be refused before the store is bound to it.
    build_network(as_posts([(0, "Dam breaks", None)]), relations={"IE"}, entities=detector.entities)
    chosen = {name: getattr(detector, name) for name in ("detail", *_SPANS[1:], "entities", "seed")}
    settings = _comparable({**chosen, "slice": SLICE, "method": model.name, "model": plain, "knowledge": None})
    with store.transaction():
        store.put("settings", settings | given)
        store.put("model", model.to_dict())
        store.put("identity", store.get("identity") or uuid.uuid4().hex)
        if knowledge:
            store.put("knowledge", knowledge.name)
            for name, table in knowledge.tables.items():
                store.put(f"knowledge {name}", table.to_parquet(index=False))
    return stored_setup(store)


def stored_setup(store: Store) -> Setup:
    if not (settings := store.get("settings")):
        raise InputError(f"{store.folder}: the store holds nothing yet")
    knowledge = None
    if settings["knowledge"]:
        tables = {name: pd.read_parquet(io.BytesIO(store.get(f"knowledge {name}"))) for name in COLUMNS}
        knowledge = KnowledgeBase(store.get("knowledge"), **tables)
    horizons = Horizons(settings["event_horizon"], settings["story_horizon"])
    model = model_from_dict(store.get("model"))
    return Setup(model, settings["slice"], horizons, knowledge, *map(settings.get, ("entities", "seed", "detail")))


def _comparable(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as JSON values that are equal when they mean the same: 1h and 60min, or a file that was moved."""
    values: dict[str, Any] = dict(options)
    values |= {name: span_seconds(options[name]) for name in _SPANS if name in options}
    if values.get("slice", 1) < 1:
        raise InputError("a slice must last at least 1s")
    if (model := values.get("model")) is not None:
        values["model"] = (model if isinstance(model, Model) else load_model(model)).to_dict()
    if (knowledge := values.get("knowledge")) is not None:
        hashes = (pd.util.hash_pandas_object(table, index=False).to_numpy() for table in knowledge.tables.values())
        values["knowledge"] = hashlib.sha256(b"".join(rows.tobytes() for rows in hashes)).hexdigest()
    return values


def _describe(name: str, value: Any) -> str:
    if name in ("model", "knowledge"):
        return f"{'another' if value else 'no'} {'model' if name == 'model' else 'knowledge base'}"
    return f"--{name.replace('_', '-')} {format_span(value) if name in _SPANS else value}"
