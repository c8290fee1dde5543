"""Libraries that only one option needs."""

from importlib import import_module
from typing import Any

from helpers.core.errors import InputError


def extra(module: str, name: str) -> Any:
    """The module, which comes with the extra of this name."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(f"this needs the {name} extra: in eventbook's folder, pip install -e '.[{name}]'") from error
