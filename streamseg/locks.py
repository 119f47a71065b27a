"""A lock on a file, between processes. It ends when the file is closed or its process dies."""

import sys
from typing import BinaryIO

# On Windows a locked byte cannot be read either, so the lock is on one that no file reaches.
_FAR_BYTE = 2**40


def try_lock(file: BinaryIO) -> bool:
    """Take the lock without waiting. False if another holds it."""
    try:
        _lock(file)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # some network file systems have no locks
    return True


if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        place = file.tell()
        file.seek(_FAR_BYTE)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        finally:
            file.seek(place)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
