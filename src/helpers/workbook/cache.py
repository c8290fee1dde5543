"""A disk cache for calls, keyed by their arguments and by the code that they can reach."""

import dis
import hashlib
import io
import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.posts.output import write_whole
from helpers.workbook.code import Package, digest, file_digest, versions
from helpers.workbook.run import result_hashes

T = TypeVar("T")

_KERNEL_STARTED = time.time()


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


class _Key(pickle.Pickler):
    """Walks a value as pickle does, but spells out by content what pickle would store by name or by memory layout."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        self.statements: set[str] = set()  # Python lines that mention whatever of the package the value uses
        self._open: list[int] = []

    def persistent_id(self, value: Any) -> Any:
        if type(value) in (int, float, bytes, list, tuple, dict):
            return None
        if isinstance(value, str):  # pickle writes equal strings differently when they are one object
            return value.encode(errors="surrogatepass")
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value))
        if isinstance(value, np.ndarray | np.generic):
            content = value.tolist() if value.dtype.hasobject else value.tobytes()
            return [str(value.dtype), value.shape, content]
        if isinstance(value, pd.DataFrame):
            return [value.columns, value.index, [column for _, column in value.items()]]
        if isinstance(value, pd.Series):
            return [value.name, value.index, pd.Index(value)]
        if isinstance(value, pd.Index):
            content = value.asi8 if isinstance(value, pd.DatetimeIndex) else value.to_numpy()
            return [list(value.names), str(value.dtype), getattr(value, "categories", None), content]
        if sparse.issparse(value):
            rows = value.tocsr().sorted_indices()
            return [type(value).__name__, rows.shape, rows.indptr, rows.indices, rows.data]
        if isinstance(value, Path):
            return [value.name, file_digest(value) if value.is_file() else result_hashes(value)]
        if isinstance(value, ModuleType):
            self.statements.add(f"import {value.__name__}")
            return [value.__name__]
        if type(value).__module__ == "torch" and hasattr(value, "detach"):  # pickle writes a tensor's address
            return [value.detach().cpu().to_dense().numpy()]
        if isinstance(value, FunctionType | type):
            return self._definition(value)
        if callable(value) and hasattr(value, "__wrapped__") and not hasattr(value, "__self__"):  # numba, lru_cache
            return [value.__wrapped__]
        return None

    def of(self, value: object) -> str:
        file = io.BytesIO()
        key = _Key(file)
        key.statements, key._open = self.statements, self._open
        key.dump(value)
        return hashlib.sha256(file.getbuffer()).hexdigest()

    def _definition(self, value: Any) -> list[Any]:
        """A library's function or class by its name; a notebook's by its code and the variables that it reads."""
        name = [value.__module__, value.__qualname__]
        if id(value) in self._open:
            return name
        self._open.append(id(value))
        parts: list[Any] = []
        if value.__module__ != "__main__":
            self.statements.add(f"from {value.__module__} import _")
        if isinstance(value, type):
            if value.__module__ == "__main__":
                members = {key: getattr(member, "fget", member) for key, member in vars(value).items()}
                parts = [value.__bases__, {k: m for k, m in members.items() if _is_content(k, m)}]
        elif value.__module__ == "__main__" or "<" in value.__qualname__:
            codes = list(_code_objects(value.__code__))
            names = sorted({name for code in codes for name in code.co_names})
            self.statements.update(f"_ = {name!r}" for name in names)  # lazy names, and imports inside the function
            steps = [step for code in codes for step in dis.get_instructions(code)]
            modules = [step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval]
            self.statements.update(f"import {module}" for module in modules)
            read = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
            variables = value.__globals__ if value.__module__ == "__main__" else {}  # a module's are in its hash
            parts = [
                [[c.co_code, c.co_names, [k for k in c.co_consts if not isinstance(k, CodeType)]] for c in codes],
                [value.__defaults__, value.__kwdefaults__, [cell.cell_contents for cell in value.__closure__ or ()]],
                {name: value.__globals__[name] for name in read if name in variables},
            ]
        content = self.of(parts) if parts else None
        self._open.pop()
        return [*name, content]


def _is_content(name: str, member: object) -> bool:
    return isinstance(member, FunctionType | staticmethod | classmethod) or not name.startswith(("__", "_abc"))


def cached_call(
    function: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any], *, folder: Path, package: Package
) -> T:
    """The result of this call as stored in `folder`, or else the call's result, which is then stored."""
    key = _Key(io.BytesIO())
    content = key.of([function, args, sorted(kwargs.items())])
    code = package.reach("\n".join(sorted(key.statements)))
    path = folder / digest(content, code, versions())
    if path.exists():
        return pickle.loads(path.read_bytes())
    value = function(*args, **kwargs)
    # The kernel may be running the code as it was before the edit, and its result must not pass for the new code's.
    if edited := [name for name in code if _KERNEL_STARTED < (package.folder / name).stat().st_mtime <= time.time()]:
        warnings.warn(f"not cached: {edited[0]} was edited after this kernel started, so restart it", stacklevel=3)
        return value
    write_whole(path, pickle.dumps(value, protocol=5))
    return value
