"""Writing a log."""

import os
from collections.abc import Sequence
from pathlib import Path

from streamseg.errors import InputError, StreamsegError
from streamseg.locks import try_lock
from streamseg.log.encoding import encode
from streamseg.log.records import Record
from streamseg.outputs import already_exists


class LogWriter:
    """A sink that hands every record to the system at once, so a killed run loses none."""

    def __init__(self, path: Path, existing: bool = False) -> None:
        """Claim the file. An `existing` one is allowed if asked for, and is kept until `empty`."""
        self.path = path
        try:
            self._file = path.open("ab" if existing else "xb", buffering=0)
        except FileExistsError:
            raise already_exists(path) from None
        except OSError as error:
            raise InputError(f"{path}: cannot write the log: {error.strerror}.") from None
        if not try_lock(self._file):
            self._file.close()
            raise InputError(f"{path} is being written by another run.")
        self._broken = False

    def empty(self) -> None:
        if os.fstat(self._file.fileno()).st_size:
            self._file.truncate(0)

    def __call__(self, records: Sequence[Record]) -> None:
        if self._broken:  # anything after a torn record would make it look damaged
            return
        rest = memoryview(b"".join(map(encode, records)))
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._broken = True
            raise StreamsegError(
                f"{self.path}: cannot write the log: {error.strerror}. What it holds still "
                "replays, and `streamseg resume` continues it."
            ) from None

    def close(self) -> None:
        self._file.close()
