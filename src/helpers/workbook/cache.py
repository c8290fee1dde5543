"""A disk cache for calls, keyed by their arguments and by the code that they can reach."""

import hashlib
import io
import keyword
import pickle
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

import cloudpickle
import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core.hashes import file_digest
from helpers.posts.output import write_whole
from helpers.workbook.code import Package, digest, versions
from helpers.workbook.run import result_hashes

T = TypeVar("T")

_KERNEL_STARTED = time.time()


class _Key(cloudpickle.Pickler):
    """Pickles a call in order to hash it.

    cloudpickle stores a notebook's function with its code and the variables that it reads. `persistent_id` leaves
    out what differs between two kernels, such as line numbers and addresses, and notes the package's code in use.
    """

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.mentions: set[str] = set()  # lines of Python that name whatever the call uses
        self._seen: set[object] = set()

    def persistent_id(self, value: Any) -> Any:
        """What to pickle in place of a value, or None to pickle the value itself."""
        match value:
            case str():  # pickle writes equal strings differently when they are one object
                return value.encode(errors="surrogatepass")
            case set() | frozenset():
                return sorted(value, key=repr)
            case np.ndarray() | pd.DataFrame() | pd.Series() | pd.Index() | sparse.sparray() | sparse.spmatrix():
                return _content(value)
            case Path():
                return [value.name, file_digest(value) if value.is_file() else result_hashes(value)]
            case ModuleType():
                self.mentions.add(f"import {value.__name__}")
                return value.__name__
            case CodeType():  # any of its names may be a module that it imports, or a lazy name of the package
                self.mentions.update(f"import {name}; _ = {name!r}" for name in value.co_names if _is_module_name(name))
                return [value.co_code, value.co_names, value.co_consts]
            case type() | FunctionType() if isinstance(value, type) or value.__module__ != "__main__":
                if _is_module_name(str(value.__module__)):
                    self.mentions.add(f"from {value.__module__} import _")
                is_new = value not in self._seen  # a definition may refer to itself
                self._seen.add(value)
                return [value.__module__, value.__qualname__, _parts(value) if is_new else None]
            case MethodType() if not isinstance(value.__func__, FunctionType):  # a compiled library's
                return [value.__self__, value.__name__]
            case _ if type(value).__module__ == "torch" and hasattr(value, "detach"):  # pickle writes its address
                return [value.detach().cpu().to_dense().numpy()]
            case _ if callable(value) and hasattr(value, "__wrapped__") and not hasattr(value, "__self__"):
                return [value.__wrapped__]  # as of numba or `functools.cache`
        return None


def _parts(value: Any) -> list[Any]:
    """What the hash of its module does not tell about a class or a function."""
    if isinstance(value, FunctionType):
        is_local = "<" in value.__qualname__
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, closure] if is_local else []
    if value.__module__ != "__main__":
        return []
    members = {name: getattr(member, "fget", member) for name, member in vars(value).items()}
    return [value.__bases__, {name: member for name, member in members.items() if _is_content(name, member)}]


def _content(value: Any) -> list[Any]:
    """What an array or a table holds. Its pickle, and so `joblib.hash`, changes with its layout in memory."""
    match value:
        case np.ndarray():
            return [str(value.dtype), value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()]
        case pd.DataFrame():
            return [value.columns, value.index, [column for _, column in value.items()]]
        case pd.Series():
            return [value.name, value.index, pd.Index(value)]
        case pd.Index():
            entries = value.asi8 if isinstance(value, pd.DatetimeIndex) else value.to_numpy()
            return [list(value.names), str(value.dtype), getattr(value, "categories", None), entries]
    rows = value.tocsr().sorted_indices()
    return [type(value).__name__, rows.shape, rows.indptr, rows.indices, rows.data]


def _is_module_name(name: str) -> bool:
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in name.split("."))


def _is_content(name: str, member: object) -> bool:
    return isinstance(member, FunctionType | staticmethod | classmethod) or not name.startswith(("__", "_abc"))


def cached_call(
    function: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any], *, folder: Path, package: Package
) -> T:
    """The result of this call as stored in `folder`, or else the call's result, which is then stored."""
    key = _Key(pickled := io.BytesIO())
    key.dump([function, args, sorted(kwargs.items())])
    code = package.reach("\n".join(sorted(key.mentions)))
    path = folder / digest(hashlib.sha256(pickled.getbuffer()).hexdigest(), code, versions())
    if path.exists():
        return pickle.loads(path.read_bytes())
    value = function(*args, **kwargs)
    # The kernel may be running the code as it was before the edit, and its result must not pass for the new code's.
    if edited := [name for name in code if _KERNEL_STARTED < (package.folder / name).stat().st_mtime <= time.time()]:
        warnings.warn(f"not cached: {edited[0]} was edited after this kernel started, so restart it", stacklevel=3)
        return value
    write_whole(path, pickle.dumps(value, protocol=5))
    return value
