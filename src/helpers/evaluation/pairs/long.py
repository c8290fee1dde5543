"""The long profile, `python run.py long`: both heads for the paper's 7,000 epochs (Fig. 6).

It goes on from its checkpoints under output/long/, and rewrites the curves after every stage.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from helpers.core.errors import InputError
from helpers.evaluation.pairs.ablation import with_paths
from helpers.evaluation.pairs.comparison import scores_by_fold
from helpers.evaluation.pairs.tasks import CORPORA, public_problem
from helpers.gcn.methods import class_vote, judge_of
from helpers.gcn.model import WIDTHS, PairwiseGCN
from helpers.gcn.problem import Problem
from helpers.gcn.training import Schedule, epochs_done, repeatable, train
from helpers.posts.output import write_whole

CURVES, CHECKPOINTS = Path("figures/long/curves.csv"), Path("output/long")
HEADS = {"PP-GCN": "popularity", "PA-GCN": "angle"}
SCHEDULE = Schedule(epochs=7000, rate=0.002, every=50)
NEIGHBOURS = 3  # a step then takes half the time that it takes with ten


def stages(
    problems: Sequence[Problem], schedule: Schedule, folder: Path, *, widths: Sequence[int] = WIDTHS, seed: int = 0
) -> Iterator[pd.DataFrame]:
    """Train both heads on each problem in turn, from one evaluation to the next. Yields all the curves so far.

    They have a row for each `task`, `method` and `epoch`, with the test accuracy's jackknife as `fold 0`, `fold 1`...
    """
    files = {
        (problem, method): folder / f"{problem.name} {method}.safetensors" for problem in problems for method in HEADS
    }
    done = min(max(map(epochs_done, files.values())), schedule.epochs)
    for epochs in [*range(max(done, schedule.every), schedule.epochs, schedule.every), schedule.epochs]:
        stage = replace(schedule, epochs=epochs)
        curves = {
            (problem.name, method): _train(problem, HEADS[method], stage, file, widths, seed)
            for (problem, method), file in files.items()
        }
        yield pd.concat(curves, names=["task", "method"]).reset_index(["task", "method"]).reset_index(drop=True)


def _train(
    problem: Problem, head: str, schedule: Schedule, file: Path, widths: Sequence[int], seed: int
) -> pd.DataFrame:
    with repeatable(seed):
        model = PairwiseGCN(problem.graph, head=head, widths=widths)
    judge = judge_of(model)

    def evaluate() -> dict[str, float]:
        folds = scores_by_fold(judge, problem)["accuracy"]
        scores = {"development": problem.development_accuracy(judge), "accuracy": folds.mean()}
        return scores | class_vote(model, problem) | folds.add_prefix("fold ").to_dict()

    return train(model, problem.sampler(), schedule, evaluate, seed=seed, checkpoint=file)


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("run.py long", description=__doc__)
    parser.add_argument("--epochs", type=int, default=SCHEDULE.epochs)
    parser.add_argument("--widths", type=int, nargs="+", default=WIDTHS, help="the authors' code has 512 256 128")
    parser.add_argument("--neighbours", type=int, default=NEIGHBOURS, help="of each item in the graph")
    parser.add_argument("--tasks", nargs="+", choices=CORPORA, default=["event"])
    options = parser.parse_args(words)
    if min(options.epochs, options.neighbours, *options.widths) < 1:
        parser.error("epochs, widths and neighbours must be at least 1")
    settings = {"widths": " ".join(map(str, options.widths)), "neighbours": options.neighbours}
    folder = CHECKPOINTS / "widths {widths}, {neighbours} neighbours".format(**settings)
    try:
        problems = [public_problem(task) for task in options.tasks]
        problems = [with_paths(each, each.graph.paths, neighbours=options.neighbours) for each in problems]
        for curves in stages(problems, replace(SCHEDULE, epochs=options.epochs), folder, widths=options.widths):
            table = curves.assign(**settings, corpus=curves["task"].map(CORPORA)).round(5)
            write_whole(CURVES, table.to_csv(index=False, lineterminator="\n").encode())
            print(f"Epoch {curves['epoch'].max():,} of {options.epochs:,}: {CURVES}", flush=True)
    except InputError as error:
        parser.exit(1, f"run.py: error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nInterrupted. The same command goes on from here.\n")


if __name__ == "__main__":
    main()
