"""Builds pipeline.yaml with Ploomber. `run.py` calls this as `python -m helpers.workbook.build PROFILE [TASK...]`.

pipeline.yaml names `mark_stale` and `Notebooks`, so a plain `ploomber build` or `ploomber status` has the same guards.
"""

import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any
from unittest.mock import patch

from filelock import Timeout
from papermill.exceptions import PapermillExecutionError
from ploomber import DAG
from ploomber.constants import TaskStatus
from ploomber.exceptions import BaseException as PloomberError
from ploomber.exceptions import DAGBuildError, DAGCycle, DAGRenderError
from ploomber.executors.abc import Executor
from ploomber.spec import DAGSpec
from ploomber.table import TaskReport
from ploomber.tasks import NotebookRunner
from traitlets.config import Config
from yaml import YAMLError

from helpers.core.errors import InputError
from helpers.core.parallel import core_count
from helpers.workbook.publish import publish
from helpers.workbook.run import BUILDING, FAILURE, MISSING, NOTEBOOK, REPORT, Run

INCOMPLETE = 3  # the exit status of a run whose only fault is a missing corpus
CORES = core_count()
JOBS = min(CORES, 4)  # more would cost memory, and few tasks are ready at once
_NEVER_RUN = {"timestamp": None, "stored_source_code": None, "params": None}
_IN_KERNELS = {BUILDING: "1", "TQDM_DISABLE": "1"}  # a stored notebook would show a progress bar for ever
_PAPERMILL = {
    "progress_bar": False,
    "start_timeout": 300,
    "config": Config({"KernelManager": {"transport_encryption": "auto"}}),  # or each kernel warns that it has none
}

log = logging.getLogger("helpers.workbook.build")


def _run_of(dag: DAG) -> Run:
    """The run that the DAG writes to. Its tasks must lie where their notebooks will look for them."""
    first = next(iter(dag.values()))
    run = Run(first.params.to_dict().get("profile"), Path(str(first.product)).parents[3])
    for name, task in dag.items():
        if name not in run.entries or Path(str(task.product)) != run.folder / name / NOTEBOOK:
            raise InputError(
                f"pipeline.yaml, task {name}: each notebook is one task, with no `name` or `grid`, "
                "whose product is {{root}}/output/{{profile}}/NAME/notebook.ipynb"
            )
        if task.params.to_dict().get("profile") != run.profile:
            raise InputError(f"pipeline.yaml, task {name}: its `params` must include *common")
    return run


def _settings(task: NotebookRunner) -> dict[str, Any]:
    params = task.params.to_json_serializable(params_only=True)
    return {key: value for key, value in params.items() if key != "resources_"}


def mark_stale(dag: DAG) -> None:
    """Schedule the tasks that Ploomber takes for current although they are not, and those that lacked a corpus."""
    run = _run_of(dag)
    stale = run.stale()
    for name, task in dag.items():  # upstream first
        if task.exec_status == TaskStatus.Skipped and (
            name in stale
            or run.missing(name)
            or run.record(name)["settings"] != _settings(task)
            or any(earlier.exec_status != TaskStatus.Skipped for earlier in task.upstream.values())
        ):
            task.product.metadata.update_locally(_NEVER_RUN)  # for Ploomber's reports
            task.render(force=True)


@contextmanager
def _only_build(run: Run) -> Iterator[None]:
    lock = run.lock()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info("Waiting for another build of the %s profile to end", run.profile)
        lock.acquire(poll_interval=0.5)
    try:
        yield
    finally:
        lock.release()


class Notebooks(Executor):
    """Runs the notebooks that are ready side by side, a thread watching each kernel, and seals those that finish.

    Ploomber's own parallel executor spends a core on polling, cannot give a timed task the machine to itself, stops
    the report when one task fails, and has workers that outlive a killed build.
    """

    def __init__(self) -> None:
        # Ahead of the user's own kernels, one of which may be called python3 too.
        os.environ["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))
        warnings.filterwarnings("ignore", "These parameters are not used")  # not every notebook draws on its seed

    def __call__(self, dag: DAG, show_progress: bool = True) -> list[Any]:
        run = _run_of(dag)
        with _only_build(run), patch.dict(os.environ, _IN_KERNELS):
            mark_stale(dag)  # once more: another build may have run since the DAG was rendered
            if REPORT in run.stale() or any(task.exec_status != TaskStatus.Skipped for task in dag.values()):
                run.clear(REPORT)  # it shows results that are about to be replaced
            outcomes = _run_all(dag, run)
        if failed := [name for name, outcome in outcomes.items() if outcome is None]:
            raise DAGBuildError(f"not built: {', '.join(failed)}")
        return list(outcomes.values())


def _run_all(dag: DAG, run: Run) -> dict[str, TaskReport | None]:
    """Ploomber's report of each task that was due, or None where it did not finish."""
    waiting = {name: dag[name] for name in sorted(dag) if dag[name].exec_status != TaskStatus.Skipped}
    running: dict[str, bool] = {}  # whether it must have the machine to itself
    outcomes: dict[str, TaskReport | None] = {}
    ended: SimpleQueue[tuple[str, TaskReport | None]] = SimpleQueue()
    limits = [key for key in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS") if key not in os.environ]
    log.info("%d of %d tasks to run", len(waiting), len(dag))
    while waiting or running:
        for name, task in list(waiting.items()):
            if task.upstream.keys() & (waiting.keys() | running.keys()):
                continue
            alone = bool(_settings(task).get("alone"))
            lacking = [earlier for earlier in task.upstream if earlier in outcomes and outcomes[earlier] is None]
            if lacking and name != REPORT:  # the report is where the run says what it lacks
                log.info("%s: not run, for want of %s", name, lacking[0])
                run.clear(name)
                running[name] = False
                ended.put((name, None))
            elif len(running) < JOBS and not any(running.values()) and not (alone and running):
                # Kernels inherit this. Libraries that each spin on every core slow one another down many times.
                os.environ.update(dict.fromkeys(limits, str(CORES if alone else CORES // JOBS)))
                running[name] = alone
                Thread(target=lambda t: ended.put((t.name, _execute(t, run))), args=[task], daemon=True).start()
            else:
                continue
            del waiting[name]
        name, outcomes[name] = ended.get()
        del running[name]
    return outcomes


def _execute(task: NotebookRunner, run: Run) -> TaskReport | None:
    """Run and seal one task. Returns Ploomber's report of it, or None if it failed."""
    name, started = task.name, time.monotonic()
    log.info("%s: started", name)
    try:
        with run.lock(name):
            sources, upstream = Run(run.profile, run.root).sources(name), run.seals(list(task.upstream))
            run.clear(name)  # Ploomber's metadata goes too, so that a run cut short cannot count as current
            task.executor_params = _PAPERMILL | task.executor_params
            task.run()
            task.product.metadata.update(str(task.source), task.params.to_json_serializable(params_only=True))
            after = Run(run.profile, run.root)
            if after.sources(name) != sources or str(task.source) != "\n".join(text for _, text in after.cells(name)):
                sources = "edited during the build"
            seconds = round(time.monotonic() - started, 1)
            run.seal(name, sources=sources, upstream=upstream, settings=_settings(task), seconds=seconds)
    except Exception as error:
        task.exec_status = TaskStatus.Errored
        cause = error.__cause__ or error
        kind, message = type(cause).__name__, str(cause)
        if isinstance(cause, PapermillExecutionError):
            kind, message = cause.ename, cause.evalue
        file, line = (MISSING, message) if kind == "MissingCorpus" else (FAILURE, f"{kind}: {message}")
        log.info("%s: stopped: %s", name, line)
        with suppress(OSError), (run.folder / name / file).open("a", encoding="utf-8") as out:  # the disk may be full
            print(" ".join(line.split()), file=out)
        return None
    task.exec_status = TaskStatus.Executed
    log.info("%s: done in %.0f s", name, seconds)
    return TaskReport.with_data(name=name, ran=True, elapsed=seconds)


def build(profile: str, patterns: Sequence[str] = ()) -> int:
    """Bring the named tasks and what they read, or else all tasks, up to date. Returns the exit status."""
    run = Run(profile)
    os.chdir(run.root)
    with _only_build(run):
        dag = DAGSpec("pipeline.yaml", env={"profile": profile}).to_dag()
        if patterns:
            _keep_only(dag, patterns, run)
        try:
            dag.render(show_progress=False).build(show_progress=False)
            failed = False
        except DAGBuildError:
            failed = True
        return _conclude(Run(profile), sorted(dag), failed=failed, whole=not patterns)


def _keep_only(dag: DAG, patterns: Sequence[str], run: Run) -> None:
    wanted = set()
    for pattern in patterns:
        stem = Path(pattern).stem
        if not (names := [name for name in dag if name in run.matching(stem) or name.partition("_")[0] == stem]):
            raise InputError(f"there is no task {pattern!r}; pipeline.yaml has {', '.join(run.entries)}")
        wanted.update(names)
    for name in reversed(list(dag)):  # downstream first
        if name in wanted:
            wanted.update(dag[name].upstream)
        else:
            dag.pop(name)


def _conclude(run: Run, names: list[str], *, failed: bool, whole: bool) -> int:
    """Say what the run lacks, publish a complete one of the paper profile, and end on where the results are."""
    missing = list(dict.fromkeys(line for name in names for line in run.missing(name)))
    errors = [name for name in names if run.failure(name)]
    stale = run.stale().keys() & names
    for line in missing:
        print(f"Incomplete: {line}")
    for name in errors:
        print(f"Failed: {name}: {run.failure(name).strip()}\n  The traceback is in {run.folder / name / NOTEBOOK}")
    if edited := stale and not failed:
        print(f"Out of date: {', '.join(sorted(stale))}. Sources changed during the build, so run it again.")
    status = 1 if errors or edited or (failed and not missing) else INCOMPLETE if missing else 0
    if run.profile == "paper" and whole:
        print("figures/ is left as it was." if status else f"Figures and tables: {publish(run)}")
    if run.index.exists():
        print(f"Report: {run.index}")
    elif not whole:
        print(f"Results: {run.folder} (`python run.py {run.profile}` builds the rest, and the report)")
    return status


def main(profile: str, *patterns: str) -> int:
    log.addHandler(logging.StreamHandler(sys.stdout))
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("ploomber").setLevel(logging.CRITICAL)  # it logs each error that it goes on to raise
    if profile == "paper" and not find_spec("sentence_transformers"):  # run.py installs it in its own .venv only
        log.info("Missing: the MiniLM peer needs `%s -m pip install sentence-transformers`", sys.executable)
    try:
        return build(profile, patterns)
    except (InputError, OSError, YAMLError, PloomberError, DAGCycle, DAGRenderError) as error:
        print(f"run.py: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", flush=True)
        os._exit(130)  # a normal exit would wait for the kernels, which end by themselves once their parent has


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
