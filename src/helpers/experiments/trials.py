"""One run of an experiment, as the detector's stages. Each stage is given only the settings that it depends on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.instants import whole_unix_seconds
from helpers.core.search import Settings
from helpers.core.spans import format_span, span_seconds
from helpers.evaluation.topics.scores import Answer, count_hits, headline
from helpers.events.detector import EventDetector, open_knowledge
from helpers.events.fitting import training_posts
from helpers.events.labelled import Labelled
from helpers.events.method import Horizons
from helpers.events.model import Model
from helpers.events.pipeline import Outputs, Pipeline
from helpers.events.result import Detection
from helpers.events.scores import cluster_scores
from helpers.experiments import data
from helpers.experiments.settings import DETECTOR_OPTIONS, NO_KNOWLEDGE, path_weights, reworded
from helpers.experiments.steps import Step, StepCache
from helpers.heartbeat.detector import TrendDetector
from helpers.heartbeat.result import Trends
from helpers.posts.output import write_results
from helpers.posts.shapes import NAMES

LEVELS = ("event", "story")
_MINUTE = pd.Timedelta(minutes=1)  # how long a true topic's slot lasts


class _Trial:
    """Making a trial checks its settings, and computes nothing."""

    def __init__(self, settings: Settings, store: StepCache) -> None:
        self.settings, self.store = settings, store
        self.data = self._load("posts", settings["data"], settings["seed"])

    def _load(self, name: str, source: str | Path, seed: int) -> Step:
        given, size = self.settings, self.settings.get("size")
        if isinstance(source, Path):
            columns = {role: given[f"{role}_column"] for role in NAMES if f"{role}_column" in given}
            dayfirst = given["dates"] == "day-first" if "dates" in given else None
            options = {"timezone": given.get("timezone"), "columns": columns, "dayfirst": dayfirst}
            return self.store.step(name, data.own, source, size=size, **options)
        if source == data.SIMULATED:
            return self.store.step(name, data.simulated, live=given["task"] == "trends", size=size, seed=seed)
        return self.store.step(name, data.public, source, size=size)

    def _only(self, *keys: str) -> dict[str, Any]:
        return {key: self.settings[key] for key in keys if key in self.settings}


class EventTrial(_Trial):
    """`data` -> `instances` -> `events` -> `stories` -> `result`, under a `model` that is shipped or `learned`."""

    def __init__(self, settings: Settings, store: StepCache) -> None:
        super().__init__(settings, store)
        self.knowledge = None if settings.get("knowledge") == NO_KNOWLEDGE else settings.get("knowledge")
        if self.knowledge == data.SIMULATED and {*self._only("data", "train").values()} != {data.SIMULATED}:
            raise InputError("knowledge=simulated describes simulated posts only; choose public, or a folder")
        self.detector = replace(EventDetector(**self._only(*DETECTOR_OPTIONS["events"])), knowledge=self.knowledge)
        self.detector.check()
        shipped = self.detector.chosen_model()
        self.method = shipped.name
        self.start = shipped
        if "paths" in settings:
            self.start = shipped.with_paths(path_weights(settings["paths"]))
        elif self._only("head", "epochs") and "model" not in settings:
            # Fitting keeps its starting weights unless it finds better ones, so the shipped ones would hide the GCN's.
            self.start = shipped.with_paths(dict.fromkeys(shipped.event.weights, 1.0))
        # With the shipped paths' relations too, so that one network serves every subset of those paths.
        self.relations = shipped.relations | self.start.relations
        if "train" in settings:
            self.training = self._load("training posts", settings["train"], settings["seed"] + 1)
            self.relations |= self.start.training_relations
            if str(settings.get("encoder")).lower().endswith(".npy") and settings["train"] != settings["data"]:
                raise InputError("the encoder's vectors are for the rows of data, so train needs an encoder's name")

    def read_inputs(self) -> None:
        """Read the run's files now, so that a bad one is refused before any run."""
        self._pipeline(self.start, self.data)
        if isinstance(self.knowledge, Path):
            open_knowledge(self.knowledge)
        if "train" in self.settings:
            training_posts(self.training.value.posts, "the training posts")

    @cached_property
    def learned(self) -> Model:
        """The starting model, fitted to the training posts if there are any."""
        if "train" not in self.settings:
            return self.start
        pipeline = replace(self._pipeline(self.start, self.training, "training "), horizons=Horizons())
        posts: Any = Step(training_posts, (self.training["posts"], "the training posts"))
        sample = Step(Labelled, (posts, pipeline.instances(posts)))
        return self.store.step("model", _fit, self.start, sample, **self._only("seed", "epochs", "head")).value

    @cached_property
    def model(self) -> Model:
        """The learned model with the run's thresholds, `detail` and `min_points`."""
        levels = {
            level: replace(getattr(self.learned, level), threshold=self.settings[f"{level}_threshold"])
            for level in LEVELS
            if f"{level}_threshold" in self.settings
        }
        return replace(self.learned, **levels).adjusted(**self._only("detail", "min_points"))

    @cached_property
    def result(self) -> Detection:
        pipeline = self._pipeline(self.model, self.data)
        steps: Any = pipeline.outputs(self.data["posts"])
        outputs = Outputs(*(step.value for step in steps))
        knowledge: Any = pipeline.knowledge
        shown = {key.replace("_", " "): getattr(value, "name", value) for key, value in self.settings.items()}
        opened = replace(pipeline, knowledge=knowledge and knowledge.value)
        return opened.detection(outputs, self.data.value.reading, shown)

    def write(self, folder: Path) -> None:
        self.result.write(folder)
        self.model.save(folder / "model.json")

    def scores(self) -> dict[str, float]:
        """AMI, ARI and NMI for each level that has true labels, then the shape of the result."""
        posts, found = self.data.value.posts, self.result.posts
        scores = {level: cluster_scores(posts[level], found[level]) for level in _labelled(posts)}
        sizes = found["event"].value_counts()
        return {
            **{f"{level} {name}": scores[level][name] for level in scores for name in ("AMI", "ARI", "NMI")},
            "posts": len(posts),
            "events": len(sizes),
            "stories": found["story"].nunique(),
            "share in largest event": sizes.max() / len(posts),
            "share alone": (sizes == 1).sum() / len(posts),
            "event cut": self.model.event.threshold,
            "story cut": self.model.story.threshold,
        }

    def notes(self) -> Iterator[str]:
        if self.settings.get("train") == self.settings["data"] != data.SIMULATED:
            yield "It is scored on the posts that it was trained on, so its scores are too high."
        for level in LEVELS if self._only("head", "epochs") else ():
            if getattr(self.learned, level).weights == getattr(self.start, level).weights:
                yield f"The {level} weights are kept, as by `eventbook fit`: the GCN found none that cluster better."
        network = self.result.instances.network
        if "paths" in self.settings and (idle := [path for path in self.start.event.paths if not network.has(path)]):
            yield f"These posts and knowledge base give no instance of {', '.join(idle)}, so that weight is unused."
        if skipped := len(self.data.value.reading.skipped):
            yield f"Rows that could not be used ({skipped:,}) are listed in skipped.csv."

    def _pipeline(self, model: Model, source: Step, prefix: str = "") -> Pipeline:
        """The detector's pipeline, with a step in place of each stage's result."""

        def step(name: str, *call: Any, **options: Any) -> Step:
            return self.store.step(name and prefix + name, *call, **options)

        knowledge: Any = (
            source["knowledge"] if self.knowledge == data.SIMULATED else Step(open_knowledge, (self.knowledge,))
        )
        # The model stands for all that chose or adjusted it, and the knowledge base is opened only when it is needed.
        detector = replace(self.detector, method=model, model=None, detail=1, min_points=1, knowledge=None)
        return replace(
            detector.pipeline(source.value.reading),
            knowledge=self.knowledge and knowledge,
            more_relations=self.relations,
            run=step,
        )


class TrendTrial(_Trial):
    """`data` -> the slots' scores -> `result`."""

    def __init__(self, settings: Settings, store: StepCache) -> None:
        super().__init__(settings, store)
        self.detector = TrendDetector(**self._only(*DETECTOR_OPTIONS["trends"]))
        self.detector.check()
        self.method = self.detector.method

    def read_inputs(self) -> None:
        _ = self.data.value

    @cached_property
    def result(self) -> Trends:
        detector = self.detector
        if self.data.value.truth is not None and not detector.window and 60 % span_seconds(detector.slot or "1s") == 0:
            detector = replace(detector, window="1min")
        slot = format_span(detector.clock(whole_unix_seconds(self.data.value.posts["time"])).slot)
        unread: dict[str, Any] = {
            name: DETECTOR_OPTIONS["trends"][name].default for name in ("window", "omega", "score")
        }
        scanner = replace(detector, slot=slot, **unread)
        scan = self.store.step("slots' scores", TrendDetector.scan, scanner, self.data["posts"])
        return self.store.step("trends", TrendDetector.conclude, detector, self.data["posts"], scan).value

    def write(self, folder: Path) -> None:
        notes = ["The posts are simulated."] * (self.settings["data"] == data.SIMULATED)
        write_results(
            folder, self.result.files(notes) | {"skipped.csv": self.data.value.reading.skipped}, command="experiment"
        )

    def scores(self) -> dict[str, float]:
        """T-Recall and K-Precision under the keyword protocol, if there are true topics, then what was flagged."""
        trends, truth, scores = self.result, self.data.value.truth, {}
        if truth is not None:
            answers = {start: Answer(self._keywords_at(start)) for start in truth["slot"]}
            scores = headline(count_hits(answers, truth).assign(run=0), ["run"]).iloc[0].to_dict()
        windows = trends.heartbeat["window_start"].nunique()
        sizes = {"posts": len(self.data.value.posts), "slots": len(trends.heartbeat), "windows": windows}
        return scores | sizes | {"share flagged": len(trends.moments) / windows}

    def notes(self) -> Iterator[str]:
        yield from map(reworded, self.result.notes)

    def _keywords_at(self, start: pd.Timestamp) -> list[str]:
        """One list from the windows that overlap a true topic's minute, their first keywords first."""
        keywords, length = self.result.keywords, pd.Timedelta(seconds=span_seconds(self.result.window))
        rows = keywords[keywords["window_start"].between(start - length, start + _MINUTE, inclusive="neither")]
        return rows["keyword"].iloc[np.lexsort((-rows["score"], rows["rank"]))].str.lower().unique().tolist()


Trial = EventTrial | TrendTrial


def make_trial(settings: Settings, store: StepCache) -> Trial:
    return (TrendTrial if settings["task"] == "trends" else EventTrial)(settings, store)


def _labelled(posts: pd.DataFrame) -> list[str]:
    return [level for level in LEVELS if level in posts and posts[level].notna().any()]


def _fit(start: Model, sample: Labelled, **options: Any) -> Model:
    return start.fit([sample], **options)
