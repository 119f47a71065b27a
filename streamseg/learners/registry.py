"""From a name to a class of learner: a built-in one, an installed one, or one in a user's file."""

import importlib
import pkgutil
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from streamseg.errors import InputError, LearnerError, unknown
from streamseg.learners.contract import Learner

ENTRY_POINT_GROUP = "streamseg.learners"


class Registration(NamedTuple):
    location: str
    seed_word: str
    """What its generator is seeded by. It stays with the name, whatever becomes of the class."""


BUILT_IN = {
    "random": Registration("random:Random", "Random"),
    "lm": Registration("lm:LanguageModel", "LanguageModel"),
    "multicue": Registration("multicue:Multicue", "Multicue"),
    "tp": Registration("tp:TransitionalProbability", "TransitionalProbability"),
    "dibs": Registration("dibs:Dibs", "Dibs"),
    "puddle": Registration("puddle:Puddle", "Puddle"),
    "subtractive": Registration("subtractive:Subtractive", "Subtractive"),
    "parser": Registration("parser:Parser", "Parser"),
    "phocus": Registration("phocus:Phocus", "Phocus"),
    "dymulti": Registration("dymulti:Dymulti", "Dymulti"),
    "ideal": Registration("bayes.ideal:Ideal", "Ideal"),
    "dpm": Registration("bayes.online:DPM", "DPM"),
    "dps": Registration("bayes.online:DPS", "DPS"),
    "dmcmc": Registration("bayes.dmcmc:DMCMC", "DMCMC"),
    "rehearsal": Registration("rehearsal:Rehearsal", "Rehearsal"),
    "ag": Registration("adaptor:AdaptorGrammar", "AdaptorGrammar"),
    "tracx": Registration("networks.tracx:TRACX", "TRACX"),
    "srn": Registration("networks.srn:SRN", "SRN"),
    "echo": Registration("echo:Echo", "Echo"),
}


@dataclass(frozen=True)
class LearnerFile:
    """A user's file of learners, as it was when it was imported."""

    path: Path
    module: ModuleType
    modules: dict[str, ModuleType]
    """It, and those from its folder that it imported."""
    sources: dict[Path, bytes]

    def is_current(self) -> bool:
        return all(p.is_file() and p.read_bytes() == text for p, text in self.sources.items())


OTHERS_FOUND: set[str] = set()
"""The names, other than built-in ones, that `find` has been asked for."""
_FILES: dict[Path, LearnerFile] = {}
_FOLDERS: list[str] = []
"""Those that were added to the import path."""


def names() -> list[str]:
    """The built-in learners, then those that other packages register."""
    return [*BUILT_IN, *sorted(_installed().names)]


def _installed() -> Any:
    import importlib.metadata

    return importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)


def find(name: str) -> type[Learner]:
    """The class of a registered name, or of `file.py:Class`."""
    if name in BUILT_IN:
        return pkgutil.resolve_name(f"streamseg.learners.{BUILT_IN[name].location}")
    OTHERS_FOUND.add(name)
    file, _, class_name = name.rpartition(":")
    try:
        if file.endswith(".py"):
            return _class_in(file, class_name)
        if offered := _installed().select(name=name):
            return offered[name].load()
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise LearnerError(f"learner {name} failed to load: {error!r}") from error
    raise unknown("learner", name, names())


def seed_of(name: str, kind: type[Learner]) -> int:
    """Someone's own learner goes by its class, so that it answers alike however it is named."""
    return zlib.crc32((BUILT_IN[name].seed_word if name in BUILT_IN else kind.__name__).encode())


def file_of(kind: type[Learner]) -> LearnerFile | None:
    """The file through which a class was found, if it was named as `file.py:Class`."""
    files = (f for f in _FILES.values() if any(v is kind for v in vars(f.module).values()))
    return next(files, None)


def import_file(path: Path, name: str | None = None) -> LearnerFile:
    """Import a file as a module, so that its learners pickle, with its neighbours importable.

    It is run again only if it, or a neighbour that it imported, has changed.
    """
    path = path.resolve()
    for other in _FILES.values():  # two folders may each have a helper.py
        for key, module in other.modules.items():
            beside = path.with_name(key.partition(".")[0])
            rival = beside.is_dir() or beside.with_suffix(".py").is_file()
            if rival and sys.modules.get(key) is module:
                del sys.modules[key]
    known = _FILES.get(path)
    if known and known.is_current() and name in (None, known.module.__name__):
        for key, module in known.modules.items():
            sys.modules.setdefault(key, module)
    else:
        known = _FILES[path] = _execute(path, name or _module_name(path))
    _stay_importable(str(path.parent))
    return known


def _stay_importable(folder: str) -> None:
    """For what a learner imports later: behind every library, and ahead of other learners."""
    if folder in _FOLDERS or folder not in sys.path:
        _FOLDERS[:] = dict.fromkeys([folder, *_FOLDERS])
        sys.path[:] = [entry for entry in sys.path if entry not in _FOLDERS] + _FOLDERS


def _class_in(file: str, class_name: str) -> type[Learner]:
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"learner {file}:{class_name}: there is no file {file}.")
    defined = vars(import_file(path).module)
    if class_name not in defined:
        classes = [key for key, value in defined.items() if isinstance(value, type)]
        raise unknown(f"class in {file},", class_name, classes)
    return defined[class_name]


def _module_name(path: Path) -> str:
    """The name that `import` would give it, unless that is taken."""
    stem = path.stem
    if stem.isidentifier() and stem not in sys.modules and stem not in sys.stdlib_module_names:
        return stem
    return f"learner_file_{zlib.crc32(bytes(path)):08x}"


def _execute(path: Path, name: str) -> LearnerFile:
    source, folder = path.read_bytes(), str(path.parent)
    module, before = ModuleType(name), set(sys.modules) - {name}
    module.__file__, sys.modules[name] = str(path), module
    # Python would take a neighbour that is edited within a second for its cached bytecode.
    cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        for key in _neighbours(path, before):
            del sys.modules[key]
        raise
    finally:
        sys.dont_write_bytecode = cached
        sys.path.remove(folder)
    files = _neighbours(path, before)
    sources = {file: file.read_bytes() for file in files.values()} | {path: source}
    return LearnerFile(path, module, {key: sys.modules[key] for key in files}, sources)


def _neighbours(path: Path, before: set[str]) -> dict[str, Path]:
    """The file of each new module that came from the folder of `path`."""
    files = {key: getattr(sys.modules[key], "__dict__", {}) for key in set(sys.modules) - before}
    return {
        key: file
        for key, attributes in files.items()
        if (file := Path(attributes.get("__file__") or "")) == path
        or path.with_name(key.partition(".")[0]) in (file.parent / file.stem, *file.parents)
        if key.partition(".")[0] != "streamseg"
    }
