import errno
import pickle
import tempfile

import numpy as np
import pytest

from streamseg.corpus.identity import Coded
from streamseg.corpus.storage import spool
from streamseg.corpus.storage.spool import Spool
from streamseg.errors import StreamsegError

EDGES = [0, 127, 128, 255, 256, 2**16, 2**31, 2**62, -1, -129, -(2**31) - 1]
ARRAYS = [
    *(np.array([0, edge]) for edge in EDGES),
    *(np.array([-1, edge]) for edge in EDGES),
    np.array([2**64 - 1], np.uint64),
    np.arange(9, dtype=np.int32)[::2],
    np.arange(11) % 3 == 0,
    np.array([0.1, np.nan]),
    np.zeros(0, np.int32),
    np.eye(2),
]


@pytest.fixture(autouse=True)
def on_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_arrays_come_back_as_they_went_in_even_from_a_copy():
    kept = Spool(ARRAYS)
    for copy in (kept, pickle.loads(pickle.dumps(kept))):
        for back, given in zip(copy, ARRAYS, strict=True):
            np.testing.assert_array_equal(back, given, strict=True)


def test_a_table_is_shared_and_not_written_out():
    column = Coded.of(["x" * 10_000, "y"])
    kept = Spool([column] * 50)
    assert all(each.rows is column.rows for each in kept)
    assert len(pickle.dumps(kept)) < 20_000


def test_reading_and_writing_may_take_turns():
    kept = Spool("ab")
    assert kept[1] == "b"
    kept.append("c")
    assert list(zip(kept, kept, strict=True)) == list(zip("abc", "abc", strict=True))


def test_no_file_is_left(tmp_path):
    kept = Spool(ARRAYS)
    del kept
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_named_with_its_remedy(monkeypatch, tmp_path):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(StreamsegError, match=f"{tmp_path.name}: No space left.*TMPDIR"):
        Spool(ARRAYS)
