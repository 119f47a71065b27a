"""Writing files: never over an input, and each whole or not at all."""

import glob
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from streamseg.errors import InputError, StreamsegError

Value = TypeVar("Value")
_WINDOWS = sys.platform == "win32"
_PAUSES = (0.001, 0.01, 0.05, 0.2, 0.5, 1.0) if _WINDOWS else ()
_IN_USE = "another program has it open, or it is read-only. Close it, or choose another name"


def check_outputs(outputs: Iterable[Path], reads: Iterable[Path], force: bool) -> None:
    """Refuse to overwrite a file without `force`, and even with it one that the command `reads`."""
    existing = [path for path in outputs if _identity(path)]
    inputs = {*map(_identity, reads), *_implicit_inputs()} if existing else set()
    for path in existing:
        if _identity(path) in inputs:
            raise InputError(f"{path} is this command's own input. Write to another place.")
    if existing and not force:
        raise already_exists(existing[0])
    for path in filter(_is_in_use, existing):
        raise InputError(f"cannot write {path}: {_IN_USE}.")


def already_exists(path: Path) -> InputError:
    return InputError(f"{path} already exists. Choose another name, or overwrite it with --force.")


@contextmanager
def whole_file(path: Path, replace: bool = True) -> Iterator[BinaryIO]:
    """A draft that becomes `path` in one step when the block ends, and is deleted if it raises.

    Without `replace`, a file that another process has put there meanwhile stays.
    """
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path} is not a plain file. Choose another name.")
        file = draft.open("xb")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
    try:
        with file:
            if not _WINDOWS:  # there the mode only says read-only, and such a draft would stay
                with suppress(OSError):  # a private file stays private
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: _publish(draft, target, replace))
    except OSError as error:
        cause = _IN_USE if _WINDOWS and isinstance(error, PermissionError) else error.strerror
        raise StreamsegError(f"cannot write {path}: {cause}.") from None
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, content: bytes, replace: bool = True) -> None:
    """Write a whole file, and make its folder if need be."""
    make_folder(path.parent)
    with whole_file(path, replace) as file:
        file.write(content)


def remove_drafts(path: Path) -> None:
    """Delete what a killed command left of this file."""
    target = path.resolve()
    for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.{'?' * 12}.part"):
        with suppress(FileNotFoundError, PermissionError):  # on Windows, its command still runs
            draft.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}.") from None


def patiently(step: Callable[[], Value]) -> Value:
    """Windows refuses a file that a virus scanner or another run holds for a moment: try again."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return step()
        time.sleep(seconds)
    return step()


def _publish(draft: Path, target: Path, replace: bool) -> None:
    if not replace:
        with suppress(OSError):  # the target exists, or this file system has no links
            if _WINDOWS:
                draft.rename(target)  # which never overwrites there
            else:
                target.hardlink_to(draft)
    if replace or not target.exists():
        draft.replace(target)


def _is_in_use(path: Path) -> bool:
    """As when Excel shows it. Windows would refuse to replace it, once all the work was done."""
    try:
        if _WINDOWS and path.is_file():
            patiently(lambda: path.open("r+b").close())
    except PermissionError:
        return True
    return False


def _identity(path: Path) -> object:
    """What a file is under any of its names, or None if there is none."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Some network and cloud drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _implicit_inputs() -> Iterator[object]:
    """A file on standard input, and the running code, with whatever a user's learner imports."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.fstat(0)).st_mode):
            yield status.st_dev, status.st_ino
    for module in list(sys.modules.values()):
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str):
            yield _identity(Path(file))
