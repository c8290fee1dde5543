"""Which of the package's files a piece of code can reach, and a hash of them.

The code is read, never run, so an import inside a function counts. Where a doubt remains the answer is too large,
which costs a rerun, rather than too small, which would keep a stale result.
"""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

from helpers import __path__ as package_path
from helpers.core.hashes import file_digest

PACKAGE = Path(package_path[0])  # not by __file__, which would mark this module as one that reads data files
_READS_DATA = {"__file__", "resources", "pkgutil", "PackageLoader"}
_IMPORTS_BY_NAME = {"import_module", "__import__"}


def digest(*parts: object) -> str:
    """SHA-256 of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@cache
def versions() -> dict[str, str]:
    """Python's version and those of eventbook's direct dependencies, with the workbook extra."""
    required = [line for line in metadata.requires("eventbook") or [] if "extra ==" not in line or '"workbook"' in line]
    names = sorted(re.split(r"[^\w.-]", line)[0] for line in required)
    found = {name: package.version for name in names for package in metadata.distributions(name=name)}
    return {"python": sys.version.split()[0], **found}


@dataclass
class _Source:
    """What one module or notebook mentions."""

    digest: str = ""  # of the syntax tree: comments, docstrings and layout do not count
    imports: set[str] = field(default_factory=set)  # "a.b" or, for `from a.b import c`, "a.b:c"
    names: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    lazy: dict[str, str] = field(default_factory=dict)  # name -> module, where a module-level __getattr__ serves them
    composes: bool = False  # whether it may import a name that it puts together


@cache
def _parse(text: str, package: str) -> _Source:
    try:
        tree = ast.parse(text)
    except SyntaxError:  # whatever imports it will say so
        return _Source(digest(text))
    found = _Source()
    has_getattr = any(isinstance(node, ast.FunctionDef) and node.name == "__getattr__" for node in tree.body)
    for node in ast.walk(tree):
        match node:
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node) is not None:
                node.body[0].value.value = ""  # type: ignore[attr-defined]
            case ast.Import(names=aliases):
                for parts in (alias.name.split(".") for alias in aliases):
                    found.imports.update(".".join(parts[: end + 1]) for end in range(len(parts)))
            case ast.ImportFrom(module=module, names=aliases, level=level):
                base = [package.rsplit(".", level - 1)[0]] if level else []
                origin = ".".join(base + ([module] if module else []))
                found.imports.update(f"{origin}:{alias.name}" for alias in aliases)
                found.names.update(_READS_DATA.intersection(origin.split(".")))
                found.names.update(name for alias in aliases for name in (alias.name, alias.asname) if name)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                found.names.add(name)
            case ast.Constant(value=str(string)):
                found.strings.add(string)
            case ast.Dict(keys=keys, values=values) if has_getattr:
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Constant):
                        found.lazy[str(key.value)] = str(value.value)
    found.composes = bool(found.names & _IMPORTS_BY_NAME) and _composes(tree)
    found.digest = digest(ast.dump(tree))
    return found


def _composes(tree: ast.Module) -> bool:
    """False if each import by name is given an absolute name, or a parameter, which its caller spells out."""
    nodes = list(ast.walk(tree))
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)} - assigned
    doubtful = 0
    for node in nodes:
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name, str()) if name in _IMPORTS_BY_NAME:
                doubtful += 1
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), [given], []) if name in _IMPORTS_BY_NAME:
                doubtful -= isinstance(given, ast.Constant) or getattr(given, "id", None) in parameters
    return doubtful > 0


class Package:
    """A package's files as they are now."""

    def __init__(self, folder: Path = PACKAGE) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}
        self.data: list[Path] = []
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder.parent).with_suffix("").parts
            if any(part.startswith(".") or part == "__pycache__" for part in parts) or not path.is_file():
                continue
            if path.suffix == ".py":
                self.paths[".".join(parts).removesuffix(".__init__")] = path
            else:
                self.data.append(path)
        self._used: dict[str, tuple[list[str], list[Path]]] = {}
        self._sources = {
            module: _parse(path.read_text(encoding="utf-8"), self._home(module)) for module, path in self.paths.items()
        }

    def reach(self, text: str) -> dict[str, str]:
        """The hash of each module and data file that the Python code `text` can reach, by its path in the package."""
        followed: set[str] = set()
        pending = list(self._imported(_parse(text, ""), ""))
        while pending:
            if (module := pending.pop()) not in followed:
                followed.add(module)
                pending += self._uses(module)[0]
        # Importing a module runs the packages above it, but does not use what they import.
        above = {module.rsplit(".", up)[0] for module in followed for up in range(module.count(".") + 1)}
        hashes = {self.paths[module]: self._sources[module].digest for module in above & self.paths.keys()}
        hashes |= {path: file_digest(path) for path in {path for module in followed for path in self._uses(module)[1]}}
        return {path.relative_to(self.folder).as_posix(): hashes[path] for path in sorted(hashes)}

    def _uses(self, module: str) -> tuple[list[str], list[Path]]:
        """The modules and the data files that a module uses directly."""
        if module not in self._used:
            self._used[module] = [*self._imported(self._sources[module], self._home(module))], [*self._read(module)]
        return self._used[module]

    def _home(self, module: str) -> str:
        return module if self.paths[module].stem == "__init__" else module.rpartition(".")[0]

    def _imported(self, source: _Source, home: str) -> Iterator[str]:
        """The modules that `source`, which lies in the package `home`, uses directly."""
        for statement in source.imports:
            module, _, name = statement.partition(":")
            if module not in self.paths:
                continue
            if is_submodule := f"{module}.{name}" in self.paths:
                yield f"{module}.{name}"
            if not is_submodule or name in self._sources[module].names:  # the package may rebind its submodule's name
                yield module
            wanted = source.names | source.strings
            if is_submodule or not name:  # a module object, whose attributes may be further modules
                prefix = f"{module}.{name}." if name else f"{module}."
                below = (other for other in self.paths if other.startswith(prefix))
                yield from (other for other in below if wanted.issuperset(other.removeprefix(prefix).split(".")))
            yield from self._named(
                target for key, target in self._sources[module].lazy.items() if key in wanted or name == "*"
            )
        yield from self._named(source.strings - set(source.lazy.values()))
        if source.composes and not any(self._named(source.lazy.values())):
            # The name may be put together at run time: it can be anything below here or below a prefix spelt out.
            prefixes = tuple(prefix for prefix in {f"{home}.", *source.strings} if prefix.endswith("."))
            yield from (module for module in self.paths if module.startswith(prefixes))

    def _named(self, strings: Iterable[str]) -> Iterator[str]:
        """Modules spelt out as "a.b", "a.b:name" or "a.b.name"."""
        for string in strings:
            module = string.partition(":")[0]
            yield from [name for name in (module, module.rpartition(".")[0]) if "." in name and name in self.paths][:1]

    def _read(self, module: str) -> Iterator[Path]:
        """Data files that a module names or, if it looks for files at all, that lie in its package or one it names."""
        source = self._sources[module]
        names = {string.rpartition("/")[2] for string in source.strings}
        readers = [module, *self._named(source.strings)] if source.names & _READS_DATA else []
        folders = {self.paths[name].parent for name in readers}
        return (path for path in self.data if path.name in names or (folders and folders & {*path.parents}))
