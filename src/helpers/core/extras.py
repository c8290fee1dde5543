"""Libraries that the plain install leaves out."""

from importlib import import_module
from typing import Any

from helpers.core.errors import MissingExtra


def extra(module: str, name: str) -> Any:
    """Import a module that comes with eventbook's extra of this name, or say how to install that extra."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtra(f'this needs the {name} extra ({error}): pip install "eventbook[{name}]"') from error
