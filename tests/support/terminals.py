"""The command line on a terminal of its own, to read its screen and press its keys."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support.processes import COMMAND, environment, start, wait_until

WINDOWS = sys.platform == "win32"
_TAKE_TERMINAL = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0)"
# A shell's background jobs start out ignoring Ctrl-C.
_HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"


class PseudoTerminal:
    def __init__(self, arguments, **options):
        self._ours, theirs = os.openpty()
        self._printed = bytearray()
        program = f"{_TAKE_TERMINAL}; {_HEED_CTRL_C}; import streamseg.__main__"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *arguments],
            env=environment(TERM="xterm", COLUMNS="80", LINES="24"),
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs) | options,
        )
        os.close(theirs)

    def shows(self, text):
        wait_until(lambda: text.encode() in self._printed or self._read())

    def press(self, keys):
        os.write(self._ours, keys.encode())

    def status(self):
        """It is read to the end, as a process waits for its terminal to take what it prints."""
        wait_until(lambda: self.process.poll() is not None or self._read())
        return self.process.returncode

    def close(self):
        os.close(self._ours)

    def _read(self):
        if select.select([self._ours], [], [], 0.1)[0]:
            try:
                self._printed += os.read(self._ours, 2**16)
            except OSError:  # Linux's way to say that the process has ended
                self.process.wait()


class WindowsConsole:
    def __init__(self, arguments, **options):
        self.process = subprocess.Popen(
            [*COMMAND, *arguments],
            env=environment(TERM=""),
            creationflags=subprocess.CREATE_NO_WINDOW,
            **options,
        )
        self._visitor = _visit(self.process)

    def shows(self, text):
        wait_until(lambda: text in self._ask("screen"))

    def press(self, keys):
        self._ask(f"keys {keys}")

    def status(self):
        return self.process.wait(120)

    def close(self):
        self._visitor.communicate()

    def _ask(self, request):
        print(request, file=self._visitor.stdin, flush=True)
        answer = self._visitor.stdout.readline()
        assert answer, "the console cannot be reached"
        return answer


@contextmanager
def on_terminal(*arguments, **options):
    """Gives what `shows(text)` in time, takes `press(keys)` and ends with a `status()`."""
    terminal = (WindowsConsole if WINDOWS else PseudoTerminal)([*map(str, arguments)], **options)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        terminal.close()


def start_interruptible(*arguments, **options):
    """Like `start`, for a process that is to get a `ctrl_c`."""
    if WINDOWS:
        return start(*arguments, creationflags=subprocess.CREATE_NO_WINDOW, **options)
    return start(*arguments, preexec_fn=lambda: exec(_HEED_CTRL_C), **options)


def ctrl_c(process):
    if WINDOWS:
        _visit(process).communicate("ctrl-c\n")
    else:
        process.send_signal(signal.SIGINT)


def _visit(process):
    command = [sys.executable, "-Xutf8", Path(__file__).with_name("console_visitor.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*command, str(process.pid)], **pipes)
