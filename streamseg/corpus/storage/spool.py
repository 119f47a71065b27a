"""A list whose items wait in a temporary file."""

import io
import pickle
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from streamseg.corpus.identity import Coded
from streamseg.errors import StreamsegError

Item = TypeVar("Item")
MEMORY_BYTES = 2**21
"""A spool opens a file only when it outgrows this."""

_INTEGERS = [np.iinfo(kind) for kind in (np.uint8, np.int8, np.uint16, np.int32, np.int64)]


class NoRoomError(StreamsegError):
    """The temporary file cannot be written."""


class Spool(Generic[Item]):
    """The first item is kept as it is, so a short corpus pays nothing. The rest are pickled, with
    their arrays made narrow. The file has no name, and goes with the spool or the process.

    >>> list(Spool(["up", np.arange(3)]))
    ['up', array([0, 1, 2])]
    """

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._first: list[Item] = []
        self._edges = [0]
        self._tables: dict[int, Sequence[str]] = {}
        """Those of coded columns stay in memory, as many items share one."""
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return len(self._first) + len(self._edges) - 1

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Item:
        if index == 0:
            return self._first[0]
        data = self._read(self._edges[index - 1], self._edges[index])
        item: Item = _Unpacker(data, self._tables).load()
        return item

    def append(self, item: Item) -> None:
        if not self._first:
            self._first.append(item)
            return
        _Packer(data := io.BytesIO(), self._tables).dump(item)
        self._write(data.getbuffer())
        self._edges.append(self._edges[-1] + data.tell())

    def __getstate__(self) -> tuple[Any, ...]:
        """A copy may go to another machine, so it takes the file's bytes along."""
        return self._first, self._edges, self._tables, self._read(0, self._edges[-1])

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Spool.__init__(self)
        first, edges, tables, data = state
        if data:
            self._write(data)
        self._first, self._edges, self._tables = first[:], edges[:], dict(tables)

    def _read(self, start: int, end: int) -> bytes:
        if self._file is None:
            return b""
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start)

    def _write(self, data: bytes | memoryview) -> None:
        import tempfile

        if self._file is None:
            self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
            weakref.finalize(self, _discard, self._file)
        try:
            with self._lock:
                self._file.seek(self._edges[-1])
                self._file.write(data)
                self._file.flush()
        except OSError as error:
            raise NoRoomError(
                f"cannot write a temporary file in {tempfile.tempdir or 'any folder'}: "
                f"{error.strerror}. A long corpus needs one. Make room there, or name another "
                "folder in the environment variable TMPDIR."
            ) from None


def narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers in the smallest type that holds them. Other arrays stay as they are."""
    if values.dtype.kind not in "iu" or values.itemsize == 1 or not len(values):
        return values
    least, most = int(values.min()), int(values.max())
    fitting = (kind.dtype for kind in _INTEGERS if kind.min <= least and most <= kind.max)
    return values.astype(next(fitting, values.dtype), copy=False)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # on a full disk, closing tries the last write again
        file.close()


class _Packer(pickle.Pickler):
    def __init__(self, file: IO[bytes], tables: dict[int, Sequence[str]]) -> None:
        super().__init__(file)
        self._tables = tables

    def persistent_id(self, value: Any) -> tuple[Any, ...] | None:
        if isinstance(value, Coded):
            key = id(value.rows)
            # In a copy of a spool, a key may be that of a table at another address.
            while self._tables.setdefault(key, value.rows) is not value.rows:
                key += 1
            return "coded", value.codes, key
        if not isinstance(value, np.ndarray) or value.ndim != 1:
            return None
        if value.dtype == np.bool_:
            return "bits", np.packbits(value).tobytes(), len(value)
        narrow = narrowed(value)
        return "numbers", narrow.tobytes(), narrow.dtype.str, value.dtype.str


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, tables: dict[int, Sequence[str]]) -> None:
        super().__init__(io.BytesIO(data))
        self._tables = tables

    def persistent_load(self, packed: tuple[Any, ...]) -> Any:
        kind, data, *details = packed
        if kind == "coded":
            return Coded(data, self._tables[details[0]])
        if kind == "bits":
            return np.unpackbits(np.frombuffer(data, np.uint8), count=details[0]).view(np.bool_)
        return np.frombuffer(data, details[0]).astype(details[1])
