"""The one training loop, for the GCNs and the neural matchers: the paper's pair sampling (§3), with checkpoints."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import xxhash
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.gcn.pairs import Listed, Sampler
from helpers.posts.output import write_whole

FORMAT = "1"


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and how fast a model is trained.

    Parameters
    ----------
    epochs : int, default 30
        The paper runs 7,000.
    anchors : int, default 1024
        The paper's R. An epoch draws a positive and a negative pair for each anchor.
    batch, steps : int, default 64
        The paper's B and E. An epoch takes `steps` steps, each on `batch` of its pairs.
    rate, path_rate : float, default 0.003 and 0.02
        Adam's learning rates: of the layers, and of the logarithms of the meta-paths' weights.
    every : int, default 1
        The epochs from one evaluation and checkpoint to the next.
    """

    epochs: int = 30
    anchors: int = 1024
    batch: int = 64
    steps: int = 64
    rate: float = 0.003
    path_rate: float = 0.02
    every: int = 1

    def __post_init__(self) -> None:
        if wrong := [name for name, value in asdict(self).items() if not value > 0]:
            raise InputError(f"{wrong[0]} must be above 0, not {getattr(self, wrong[0])}")


@dataclass
class _Record:
    history: list[dict[str, float]] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed torch within the block only, and fix the order of its sums: one thread, and a GPU's ordered kernels."""
    threads, ordered = torch.get_num_threads(), torch.get_deterministic_debug_mode()
    torch.set_num_threads(1)
    if torch.cuda.is_available():
        torch.set_deterministic_debug_mode("warn")
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_deterministic_debug_mode(ordered)


def optimiser_for(model: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    rates = {
        name: schedule.path_rate if name == "log_weights" else schedule.rate for name, _ in model.named_parameters()
    }
    groups = [
        {"params": [value for name, value in model.named_parameters() if rates[name] == rate], "lr": rate}
        for rate in sorted(set(rates.values()))
    ]
    return torch.optim.Adam(groups, fused=True)


def step(
    model: nn.Module, optimiser: torch.optim.Optimizer, left: np.ndarray, right: np.ndarray, same: np.ndarray
) -> float:
    """Descend once on the cross entropy of these pairs, and return it."""
    logits = model(left, right)
    loss = nn.functional.binary_cross_entropy_with_logits(logits, torch.as_tensor(same).to(logits))
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()


def train(
    model: nn.Module,
    sampler: Sampler | Listed,
    schedule: Schedule,
    evaluate: Callable[[], dict[str, float]],
    *,
    seed: int = 0,
    checkpoint: str | Path | None = None,
) -> pd.DataFrame:
    """Train a model whose `forward(left, right)` gives log-odds, on a GPU if there is one. Returns the history.

    Parameters
    ----------
    model : torch.nn.Module
        It is left as it was when "development" was highest.
    sampler : Sampler or Listed
        Draws the training pairs.
    schedule : Schedule
    evaluate : callable
        Called every few epochs. It returns a row of the history, with the score "development".
    seed : int, default 0
    checkpoint : path, optional
        A file that is written at each evaluation. If it exists, training goes on from it, and ends exactly as an
        unbroken run would.
    """
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = optimiser_for(model, schedule)
    run, record = _identity(model, sampler, schedule, seed) if checkpoint else "", _Record()
    if checkpoint and Path(checkpoint).exists():
        record = _load(Path(checkpoint), run, model, optimiser)
    done = int(record.history[-1]["epoch"]) if record.history else 0
    if done > schedule.epochs:
        raise InputError(f"{checkpoint}: it holds {done} epochs, more than the {schedule.epochs} asked for")
    for epoch in progress(range(done + 1, schedule.epochs + 1), "Training"):
        rng = np.random.default_rng([seed, epoch])
        with repeatable(int(rng.integers(2**32))):
            pairs = sampler.draw(rng, schedule.anchors)
            batches = rng.integers(len(pairs.same), size=(schedule.steps, schedule.batch))
            model.train()
            loss = np.mean([step(model, optimiser, *pairs.take(batch)) for batch in batches])
            if epoch % schedule.every and epoch < schedule.epochs:
                continue
            model.eval()
            with torch.no_grad():
                row = {"epoch": epoch, "loss": float(loss), **evaluate()}
        if all(row["development"] > earlier["development"] for earlier in record.history):
            record.best = {name: value.clone() for name, value in model.state_dict().items()}
        record.history.append(row)
        if checkpoint:
            _save(Path(checkpoint), run, model, optimiser, record)
    model.load_state_dict(record.best)
    model.eval()
    return pd.DataFrame(record.history)


def _identity(model: nn.Module, sampler: Sampler | Listed, schedule: Schedule, seed: int) -> str:
    """A hash of the untrained model, its data, the labels and the settings other than the number of epochs."""
    digest = xxhash.xxh3_128(f"{model} {seed} {asdict(schedule) | {'epochs': 0}}".encode())
    for values in [*model.parameters(), *model.buffers()]:
        digest.update(values.detach().cpu().numpy().tobytes())
    digest.update(np.array(sampler.draw(np.random.default_rng(0), len(sampler.anchors))).tobytes())
    return digest.hexdigest()


def _save(path: Path, run: str, model: nn.Module, optimiser: torch.optim.Optimizer, record: _Record) -> None:
    parts = {"now": model.state_dict(), "best": record.best, **optimiser.state_dict()["state"]}
    tensors = {f"{part}/{name}": value.contiguous() for part, values in parts.items() for name, value in values.items()}
    write_whole(
        path, save(tensors, {"eventbook_checkpoint": FORMAT, "run": run, "history": json.dumps(record.history)})
    )


def epochs_done(path: Path) -> int:
    """The epochs that a checkpoint holds, or 0 if there is none."""
    return int(json.loads(_read(path)[0]["history"])[-1]["epoch"]) if path.exists() else 0


def _read(path: Path) -> tuple[dict[str, str], dict[str, dict[str, Tensor]]]:
    """A checkpoint's notes, and its tensors by part and name."""
    parts: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            notes = file.metadata() or {}
            if notes.get("eventbook_checkpoint") != FORMAT:
                raise InputError(f"{path}: not an eventbook checkpoint of format {FORMAT}")
            for key in file.keys():  # noqa: SIM118 - the file is no dict
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
    except (SafetensorError, OSError) as error:
        raise InputError(f"{path}: not an eventbook checkpoint: {error}") from error
    return notes, parts


def _load(path: Path, run: str, model: nn.Module, optimiser: torch.optim.Optimizer) -> _Record:
    notes, parts = _read(path)
    if notes["run"] != run:
        raise InputError(f"{path}: a checkpoint of other data or settings; delete it, or name another file")
    model.load_state_dict(parts.pop("now"))
    best = parts.pop("best")
    optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(part): state for part, state in parts.items()}})
    return _Record(json.loads(notes["history"]), best)
