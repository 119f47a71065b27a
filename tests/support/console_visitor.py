"""Windows lets only a process that has joined a console read it or type in it. This program joins
that of the process whose number it is given, and answers each line of its input with a line."""

import ctypes
import os
import signal
import struct
import sys
import time
from io import FileIO


def screen():
    with FileIO("CONOUT$", "r+") as console:
        text, length = ctypes.create_unicode_buffer(2**15), ctypes.c_ulong()
        system.ReadConsoleOutputCharacterW(handle(console), text, 2**15, 0, ctypes.byref(length))
        return text[: length.value]


def keys(typed):
    # An INPUT_RECORD each: a key event, key down, once, no key codes, the character, no Shift.
    events = b"".join(struct.pack("<HxxiHHHHI", 1, 1, 1, 0, 0, ord(key), 0) for key in typed)
    with FileIO("CONIN$", "r+") as console:
        system.WriteConsoleInputW(
            handle(console), events, len(typed), ctypes.byref(ctypes.c_ulong())
        )


def handle(file):
    return ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))


if __name__ == "__main__":
    import msvcrt

    system = ctypes.windll.kernel32
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    system.FreeConsole()
    for _ in range(600):  # a new process has no console yet
        if system.AttachConsole(int(sys.argv[1])):
            break
        time.sleep(0.05)
    else:
        sys.exit("that process has no console")
    requests = {"screen": screen, "keys": keys, "ctrl-c": lambda: os.kill(0, signal.CTRL_C_EVENT)}
    for line in sys.stdin:
        request, *rest = line.rstrip("\n").split(" ", 1)
        print(requests[request](*rest), flush=True)
