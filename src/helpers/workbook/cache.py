"""A disk cache for calls, keyed by their arguments and by the code that they can reach."""

import dis
import hashlib
import io
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.workbook.code import Package, digest, file_digest, versions

T = TypeVar("T")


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
            return [list(value.names), str(value.dtype), value.values if value.dtype.kind == "M" else value.to_numpy()]
        if sparse.issparse(value):
            rows = value.tocsr().sorted_indices()
            return [type(value).__name__, rows.shape, rows.indptr, rows.indices, rows.data]
        if isinstance(value, Path):
            files = sorted(value.rglob("*")) if value.is_dir() else [value]
            return [value.name, [[file.name, file_digest(file)] for file in files if file.is_file()]]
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
        key.statements, key._open, key.fast = self.statements, self._open, True  # fast: identity is not content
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
            self.statements.update(f"{name!r}" for name in names)  # lazy names, and imports inside the function
            steps = [step for code in codes for step in dis.get_instructions(code)]
            self.statements.update(f"import {s.argval}" for s in steps if s.opname == "IMPORT_NAME" and s.argval)
            read = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
            parts = [
                [[c.co_code, c.co_names, [k for k in c.co_consts if not isinstance(k, CodeType)]] for c in codes],
                [value.__defaults__, value.__kwdefaults__, [cell.cell_contents for cell in value.__closure__ or ()]],
                {name: value.__globals__[name] for name in read if name in value.__globals__},
            ]
        content = self.of(parts) if parts else None
        self._open.pop()
        return [*name, content]


def _is_content(name: str, member: object) -> bool:
    return isinstance(member, FunctionType | staticmethod | classmethod) or not name.startswith(("__", "_abc"))


def call_key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], package: Package) -> str:
    key = _Key(io.BytesIO())
    content = key.of([function, args, sorted(kwargs.items())])
    return digest(content, package.reach("\n".join(sorted(key.statements))), versions())


def cached_call(path: Path, call: Callable[[], T]) -> T:
    """The value stored at `path`, or that of `call()`, which is then stored."""
    if path.exists():
        return pickle.loads(path.read_bytes())
    value = call()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid4().hex}.part")  # an interrupted write must not look like a result
    partial.write_bytes(pickle.dumps(value, protocol=5))
    partial.replace(path)
    return value
