"""Compiled kernels on disk. Whatever is wrong with a file costs a compile and nothing else."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from streamseg.errors import StreamsegError
from streamseg.locks import try_lock
from streamseg.outputs import save

PACKAGE = Path(__file__).parents[1]
FOLDERS_KEPT = 16
LONGEST_WAIT = 120
"""Seconds. The process that is compiling a kernel may have been suspended."""
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _package_source() -> str:
    """A digest of every source file, as a kernel may take code or a constant from any.

    It goes by size and time, as Python's own cache does: reading them all would delay each command.
    """
    return _digest(sorted(_stamps(os.fspath(PACKAGE))))


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith((".", "__pycache__")):  # such as an editor's
                continue
            if entry.is_dir():
                yield from _stamps(entry.path)
            elif entry.name.endswith((".py", ".toml")):
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns


IMPORTED_SOURCE = _package_source()


def is_as_imported(source: str) -> bool:
    """Whether the package's files are now as they were in the process that has this digest."""
    return _package_source() == source


class Entry:
    """One compiled kernel's file: a checksum, then the content.

    `compiler` describes the CPU and the tools, `kernel` tells this kernel from all others, and
    `source` is the text that defines it. The checksum covers all three, so a file from another
    place or an earlier text fails it just as a damaged one does.
    """

    def __init__(self, compiler: object, kernel: object, source: bytes) -> None:
        build = f"build-{_digest(IMPORTED_SOURCE, compiler)}"
        self._folder = user_cache_path("streamseg") / "kernels" / build
        self._path = self._folder / f"{_digest(kernel)}.nbc"
        self._identity = f"{build}/{self._path.name}".encode() + hashlib.sha256(source).digest()

    def read(self) -> bytes | None:
        """What `write` was given, or None."""
        try:
            stored = self._path.read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(self._folder)  # marks it as in use
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return content if checksum == self._checksum(content) else None

    def write(self, content: bytes) -> None:
        """Save it if that is possible."""
        with suppress(OSError, StreamsegError):
            if not is_as_imported(IMPORTED_SOURCE):
                return  # it may have been compiled from a mix of old and new files
            _drop_least_used(self._folder)  # first, as the disk may be full
            save(self._path, self._checksum(content) + content)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until no other process is making this kernel, and keep others waiting."""
        with ExitStack() as stack:
            with suppress(OSError):  # then nothing can be saved for others either
                self._folder.mkdir(parents=True, exist_ok=True)
                lock = stack.enter_context(self._path.with_suffix(".lock").open("ab"))
                deadline = time.monotonic() + LONGEST_WAIT
                while not try_lock(lock) and time.monotonic() < deadline:
                    time.sleep(0.02)
            yield

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self._identity + content).digest()


def _drop_least_used(current: Path) -> None:
    others = [folder for folder in current.parent.glob("build-*") if folder != current]
    with suppress(OSError):  # another process may be at it too
        for folder in sorted(others, key=os.path.getmtime, reverse=True)[FOLDERS_KEPT - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)
