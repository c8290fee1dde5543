"""Serve the report of a running stream on this machine, with what is rising now at the top."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.cli.page import add_page_options, page_options

if TYPE_CHECKING:
    from helpers.report.explorer.options import PageOptions

_WAITING = """<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="3">
<title>eventbook</title><p>No slice of this stream has closed yet. This page shows its events once one has.</p></html>
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the folder of `eventbook stream`")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="the port on 127.0.0.1 (default: a free one)")
    add_page_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.report.server import PageServer

    page = partial(_page, arguments.store, page_options(arguments))
    _version(arguments.store)  # refuses a folder that is no store
    with PageServer(arguments.port, partial(_version, arguments.store), page) as server:
        print(f"Watching {arguments.store} at {server.address} until Ctrl-C.", flush=True)
        server.serve_forever()


def _version(folder: Path) -> object:
    from helpers.stream.store.connection import reading
    from helpers.stream.store.results import version

    with reading(folder) as store:
        return version(store)


def _page(folder: Path, options: "PageOptions") -> str:
    from helpers.report.explorer.detection import detection_page
    from helpers.stream.watch import current_view

    detection, notes = current_view(folder)
    return detection_page(detection, options, notes=notes, live=True) if detection else _WAITING
