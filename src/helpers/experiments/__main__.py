"""`run.py experiment` and `run.py compare`. It calls this as `python -m helpers.experiments CWD COMMAND WORD...`."""

import logging
import os
import sys
from pathlib import Path
from textwrap import fill

from helpers.core.errors import InputError
from helpers.experiments.results import FOLDER, compare, summary
from helpers.experiments.runner import execute_notebook, run_grid
from helpers.experiments.settings import SETTINGS
from helpers.workbook.run import find_root

USAGE = """\
python run.py experiment NAME KEY=VALUE...   NAME is yours to choose; KEY=a,b runs both
python run.py compare [NAME...]              finished experiments side by side

For example: python run.py experiment cuts event_threshold=0.15,0.225,0.3 seed=0,1
"""


def read_words(words: list[str]) -> dict[str, str]:
    """The command line's KEY=VALUE words, by key.

    >>> read_words(["event-threshold=0.2,", "0.3", "seed=1"])
    {'event_threshold': '0.2,0.3', 'seed': '1'}
    """
    settings: dict[str, str] = {}
    key = ""
    for word in words:
        name, equals, value = word.partition("=")
        if not equals and settings.get(key, "").endswith(","):  # a space was typed after the comma
            settings[key] += word
            continue
        key = name.lstrip("-").replace("-", "_").lower()
        if not equals:
            raise InputError(
                f"{word!r} is not written KEY=VALUE, without spaces; `python run.py experiment` lists keys"
            )
        if key in settings:
            raise InputError(f"{key} is given twice; for a grid, write {key}={settings[key]},{value}")
        settings[key] = value
    return settings


def _experiment(root: Path, name: str, *words: str) -> Path:
    experiment = run_grid(name, read_words(list(words)), root)
    print(f"\n{experiment}\n", flush=True)
    execute_notebook("experiment", experiment.notebook, root, name=name)
    return experiment.notebook


def _compare(root: Path, *names: str) -> Path:
    table, target = compare(names, root), root / FOLDER / "comparison.ipynb"
    if table.empty:
        raise InputError("no experiment has finished yet; try `python run.py experiment first method=default,paper`")
    for _, runs in table.groupby("task"):
        print(summary(runs).to_string(float_format="{:.3f}".format, na_rep=""), end="\n\n", flush=True)
    execute_notebook("compare", target, root, names=names)
    return target


def main(folder: str, command: str, *words: str) -> int:
    if {"-h", "--help"} & set(words) or (command == "experiment" and not words):
        print(USAGE)
        for key, setting in SETTINGS.items():
            scope = ", ".join([*setting.tasks, *(f"method={method}" for method in setting.methods)])
            print(fill(f"  {key:17}{setting.option.help} ({scope})", 110, subsequent_indent=" " * 19))
        return 0
    log = logging.getLogger("helpers")
    log.addHandler(logging.StreamHandler(sys.stdout))
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("helpers.heartbeat").setLevel(logging.WARNING)  # each run repeats those notes in its own terms
    try:
        root = find_root()
        os.chdir(folder)  # a file is named from where the user stands
        print(f"Notebook: {(_experiment if command == 'experiment' else _compare)(root, *words)}")
    except (InputError, OSError) as error:
        print(f"run.py: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
