"""The command line. It parses, calls the Python API, and imports the heavy parts only then."""

import atexit
import errno
import gc
import importlib
import io
import os
import signal
import sys
from contextlib import suppress

import click

from streamseg import __version__
from streamseg.cli.display import tell
from streamseg.errors import InputError, StreamsegError
from streamseg.notices import announcing_compiles

COMMANDS = (
    "corpus inspect lab learners replay report reproduce resume run score segment sweep words"
)
"""Each is the function of that name in the module of that name."""


class _Commands(click.Group):
    """It imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a misspelt name, click suggests the nearest of those that have been added.
        for name in [cmd_name] if cmd_name in COMMANDS.split() else COMMANDS.split():
            self.add_command(getattr(importlib.import_module(f"{__name__}.{name}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="streamseg")
def streamseg() -> None:
    """Simulate how infants find words in speech, which has no spaces.

    streamseg plays a corpus of transcribed speech to learners, which are models of the infant, and
    scores the words that they find. To watch some at work, try:

    \b
      streamseg run --speed 20

    `streamseg COMMAND --help` explains a command, and gives examples.
    """


def main() -> None:
    """Exit with 0 when done, 2 on wrong input, 130 when interrupted, and 1 on anything else."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe could not carry IPA otherwise
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # No run multiplies matrices, and starting numpy's thread pool costs more than some runs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage; collecting less speeds up short runs.
    gc.set_threshold(100_000)
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # unfinished files are removed, as on Ctrl-C
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    statuses: list[int] = []
    atexit.register(_skip_clearing_up, statuses)  # so it comes after every library's
    statuses.append(status := _status())
    gc.freeze()
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    if status and "streamseg.engine.threads" in sys.modules:
        os._exit(status)  # a worker may be compiling or blocked on input; every file is closed
    sys.exit(status)


def _skip_clearing_up(statuses: list[int]) -> None:
    """Python would go on to free every module, which only a user's code may need, for its files."""
    registry = sys.modules.get("streamseg.learners.registry")
    if statuses and not (registry and registry.OTHERS_FOUND):
        os._exit(statuses[0])


def _status() -> int:
    try:
        with announcing_compiles(tell):
            # On Windows, click would take the phones * and ~ for patterns, even in quotes.
            status = streamseg.main(
                prog_name="streamseg", standalone_mode=False, windows_expand_args=False
            )
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _fail("Interrupted.", 130)
    except (StreamsegError, OSError, MemoryError) as error:
        if _is_closed_pipe(error):
            return 1
        return _fail(
            f"Error: {str(error) or 'no memory'}", 2 if isinstance(error, InputError) else 1
        )
    return status or 0


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def _fail(message: str, status: int) -> int:
    tell(message)
    return status
