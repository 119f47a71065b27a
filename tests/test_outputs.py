"""Writing where file systems differ."""

import os
import sys
import threading
from pathlib import Path

import pytest

from streamseg import InputError, StreamsegError
from streamseg.locks import try_lock
from streamseg.outputs import check_outputs, remove_drafts, save, whole_file

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="others replace an open file")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(b"old")
    return path


def test_a_lock_has_one_holder_and_hinders_no_reader(table):
    with table.open("ab") as other:
        with table.open("r+b", buffering=0) as holder:
            assert try_lock(holder) and not try_lock(other)
            holder.write(b"b")
            assert table.read_bytes() == b"bld"
        assert try_lock(other)


def test_a_file_that_is_read_for_a_moment_is_replaced(table):
    threading.Timer(0.05, table.open().close).start()
    save(table, b"new")
    assert table.read_bytes() == b"new"


@on_windows
def test_a_file_that_another_program_keeps_open_is_named_and_kept(table):
    with table.open(), pytest.raises(StreamsegError, match=r"table\.csv: another program"):
        save(table, b"new")
    assert [path.read_bytes() for path in table.parent.iterdir()] == [b"old"]


@on_windows
def test_a_file_that_excel_shows_is_refused_before_any_work(table):
    import _winapi as system

    others_may_read = 1
    excel = system.CreateFile(
        str(table), system.GENERIC_WRITE, others_may_read, 0, system.OPEN_EXISTING, 0, 0
    )
    with pytest.raises(InputError, match="another program"):
        check_outputs([table], [], force=True)
    system.CloseHandle(excel)
    check_outputs([table], [], force=True)


@on_windows
def test_the_draft_of_a_running_command_is_left_to_it(table):
    with whole_file(table) as draft:
        remove_drafts(table)
        draft.write(b"new")
    assert table.read_bytes() == b"new"


def test_without_replace_the_first_file_stays(table):
    with table.open():
        save(table, b"new", replace=False)
    assert [path.read_bytes() for path in table.parent.iterdir()] == [b"old"]


def test_files_are_told_apart_on_a_drive_that_gives_them_no_numbers(table, monkeypatch):
    (corpus := table.with_name("corpus.txt")).touch()
    plain_file = os.stat_result((corpus.stat().st_mode, *[0] * 9))
    monkeypatch.setattr(Path, "stat", lambda *_, **__: plain_file)
    check_outputs([table], [corpus], force=True)
    with pytest.raises(InputError, match="own input"):
        check_outputs([table], [corpus, table], force=True)
