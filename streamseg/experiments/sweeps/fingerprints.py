"""A digest of the code behind a learner's scores, by which a sweep knows that they are stale."""

import copyreg
import dis
import hashlib
import importlib.util
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import streamseg
from streamseg.learners.spec import Spec

UNKNOWN = "unknown-"
"""Starts the digest of code that cannot be told from other code. It never comes twice."""
_SCORING = ("corpus", "stimuli", "learners", "metrics", "engine", "experiments/lab")
_BY_NAME = {"import_module", "__import__", "run_path", "run_module", "spec_from_file_location"}
_BOOKKEEPING = {"__dict__", "__doc__", "__firstlineno__", "__module__", "__slotnames__"}
_BOOKKEEPING |= {"__weakref__", "_abc_impl", "__dataclass_fields__", "__dataclass_params__"}


@cache
def package_digest() -> str:
    """Of all in streamseg that shapes a score. Between releases, revision numbers say more."""
    package = Path(streamseg.__file__).parent
    files = [path for part in _SCORING for path in (package / part).rglob("[!.]*.*")]
    files.sort(key=lambda path: path.parts)  # Windows would ignore letter case
    return _digest(*(path.read_bytes() for path in files if path.suffix != ".pyc"))


class Fingerprint:
    """It takes in a learner's class, its values, and all of the user's that they refer to: as it
    is in memory, and as it is in its files. Of a library it takes the version."""

    def __init__(self, spec: Spec) -> None:
        self.sources: dict[Path, bytes] = {}
        """The user's files that the learner imports, or may."""
        self._package = "" if spec.built_in else _top(spec.kind.__module__)
        self._modules: dict[str, str] = {}
        self._seen: dict[int, tuple[int, object]] = {}
        self._known = True
        try:
            files = [_file_digest(value) for value in spec.given.values()]
            values = self._of([spec.kind, spec.given, spec.trained, files])
        except RecursionError:
            values, self._known = "", False
        libraries = sorted(set(self._modules.values()))
        own = "" if spec.built_in and spec.trained is None else _digest(values, *libraries)
        self.own = own if self._known else UNKNOWN + secrets.token_hex(8)
        """Empty for a built-in learner."""

    def _of(self, value: Any) -> str:
        if isinstance(value, str | bytes | int | float | complex | None):
            return repr(value)
        if id(value) in self._seen:
            return f"again {self._seen[id(value)][0]}"
        self._seen[id(value)] = len(self._seen), value
        if type(value) in (set, frozenset):  # their order differs from process to process
            return _digest(*map(self._of, sorted(value, key=repr)))
        return _digest(type(value).__name__, *map(self._of, self._parts(value)))

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return [part for item in value.items() for part in item]
        if isinstance(value, ModuleType):
            return [self._is_own(value.__name__)]
        if isinstance(value, type | FunctionType):
            if not self._is_own(value.__module__):
                return [value.__module__, value.__qualname__]
            return self._class(value) if isinstance(value, type) else self._function(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, property):
            return [value.fget, value.fset]
        for wrapped in ("__func__", "__wrapped__", "func"):  # methods, decorators and kernels
            if isinstance(inner := getattr(value, wrapped, None), FunctionType):
                return [inner, getattr(value, "args", None), getattr(value, "keywords", None)]
        return self._state(value)

    def _class(self, kind: type) -> list[Any]:
        members = {key: item for key, item in vars(kind).items() if key not in _BOOKKEEPING}
        return [kind.__name__, kind.__bases__, members]

    def _function(self, function: FunctionType) -> list[Any]:
        names = sorted({name for code in _nested(function.__code__) for name in code.co_names})
        self._follow_imports(function.__code__)
        used = {name: function.__globals__[name] for name in names if name in function.__globals__}
        used.pop("__file__", None)
        used.pop("__name__", None)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not filled yet
                used[f"cell {len(used)}"] = cell.cell_contents
        modules = [
            m for m in used.values() if isinstance(m, ModuleType) and self._is_own(m.__name__)
        ]
        attributes = [vars(m)[name] for m in modules for name in names if name in vars(m)]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, used, attributes]

    def _state(self, value: Any) -> list[Any]:
        """What pickling would keep. What cannot be pickled reaches a worker only as source."""
        if isinstance(value, Path):
            return [value.name, _file_digest(value)]
        if hasattr(value, "detach") and hasattr(value, "numpy"):  # it pickles with its address
            return [value.detach().cpu().numpy()]
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            return []
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _is_own(self, module: str | None) -> bool:
        """Whether a module is the user's. Either way, it is taken in."""
        top = _top(module or "")
        if top == "streamseg" or top in sys.stdlib_module_names:
            return False
        if top not in self._modules:
            self._modules[top], files = "", _files_of(top)
            if files and top != self._package and _is_installed(files[0]):
                self._modules[top] = f"library {top} {_version(top, files[0])}"
            elif files:
                self._take_in(top, files)
        return not self._modules[top].startswith("library ")

    def _take_in(self, top: str, roots: list[Path]) -> None:
        paths = [p for root in roots for p in (sorted(root.rglob("*.py")) or [root]) if p.is_file()]
        sources = {path: path.read_bytes() for path in paths}
        self._modules[top] = _digest(*sources.values())
        self.sources |= sources
        for path, source in sources.items():
            with suppress(SyntaxError, ValueError):  # then nothing imports it
                self._follow_imports(compile(source, path, "exec", dont_inherit=True))

    def _follow_imports(self, outer: CodeType) -> None:
        for code in _nested(outer):
            self._known &= _BY_NAME.isdisjoint(code.co_names)
            for step in dis.get_instructions(code):
                if step.opname == "IMPORT_NAME" and step.argval:
                    self._is_own(step.argval)


def _files_of(top: str) -> list[Path]:
    """The file or folders of a top-level module. None for a script or a notebook, whose classes
    go to the workers as they are in memory."""
    found: Any = sys.modules.get(top)
    if top == "__main__" or not top:
        return []
    if found is not None:
        places = getattr(found, "__path__", None) or [getattr(found, "__file__", None)]
    elif found := importlib.util.find_spec(top):
        places = found.submodule_search_locations or [found.has_location and found.origin]
    else:
        places = []
    return [Path(place) for place in places if place]


def _is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _version(top: str, path: Path) -> str:
    """Without importing it: it may be heavy, and is not always in memory."""
    records = sorted(path.parent.glob(f"{top}-*.dist-info"))
    return records[0].name if records else str(path.stat().st_mtime_ns)


def _file_digest(value: object) -> str:
    """Of the file that a parameter names, if it does."""
    with suppress(OSError, ValueError):
        if isinstance(value, str | Path) and Path(value).is_file():
            with Path(value).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _top(module: str) -> str:
    return module.partition(".")[0]


def _digest(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()
