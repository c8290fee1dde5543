"""Lay out a working copy of the workbook: notebooks, pipeline and docs. No file is overwritten."""

import argparse
import json
import sys
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from helpers import __version__
from helpers.core.errors import InputError

_SHARED = PurePosixPath("share/eventbook")  # where pyproject.toml has the workbook installed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the workbook goes")


def run(arguments: argparse.Namespace) -> None:
    folder, files = arguments.folder.expanduser(), {name: path.read_bytes() for name, path in workbook_files().items()}
    if "pipeline.yaml" not in files:
        raise InputError("this installation of eventbook lacks the workbook's files; install it again with pip")
    # The copy has no source of its own, so it names the Python that has the helpers, and where they came from.
    files[".python"] = f"{sys.executable}\n".encode()
    files["requirements.txt"] = f"{_requirement()}\neventbook[workbook]  # the same, with its extra\n".encode()
    files["environment.yml"] = files["environment.yml"].replace(b"-e .[test]", b"-r requirements.txt")

    for parent in sorted({parent for name in files for parent in (folder / name).parents}):
        if parent.exists() and not parent.is_dir():
            raise InputError(f"{parent}: is a file where the workbook needs a folder; choose another DIR")
    written = 0
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
            written += 1
        except FileExistsError:
            if not (path.is_file() and path.read_bytes() == content):
                print(f"Kept your {path}, which differs from eventbook's.")
    print(f"Wrote {written} of the workbook's {len(files)} files in {folder}.")
    print("In that folder, `python run.py` builds it and `python run.py lab` opens it.")
    if not find_spec("ploomber"):
        print("They need the workbook extra, which this Python lacks, so they will first install it into .venv there.")
        print('To use this Python instead: pip install "eventbook[workbook]"')


def workbook_files() -> dict[str, Path]:
    """Each file of the workbook by its place in a copy, from the checkout if the package runs from one."""
    import tomllib
    from importlib import metadata

    checkout = Path(__file__).parents[3]
    if Path(__file__).parents[2].name == "src" and (checkout / "pyproject.toml").is_file():
        listed = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["data-files"]
        paths = [path for patterns in listed.values() for pattern in patterns for path in checkout.glob(pattern)]
        return {path.relative_to(checkout).as_posix(): path for path in sorted(paths)}
    installed = {str(file).partition(f"{_SHARED}/")[2]: file for file in metadata.files("eventbook") or ()}
    return {name: Path(file.locate()) for name, file in installed.items() if name and file.suffix != ".pyc"}


def _requirement() -> str:
    """What installs this very eventbook, from pip's record of its origin (PEP 610)."""
    from importlib import metadata

    records = (found.read_text("direct_url.json") for found in metadata.distributions(name="eventbook"))
    origin = json.loads(next(filter(None, records), "{}"))  # a checkout's egg-info may come first, and has none
    if source := origin.get("vcs_info"):  # a bare URL, as pip refuses `eventbook @ git+file:///...`
        return f"{source['vcs']}+{origin['url']}@{source['commit_id']}"
    return origin.get("url", f"eventbook=={__version__}")
