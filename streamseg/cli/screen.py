"""Showing a run, live or replayed: progress on stderr, then its scores on stdout."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import click

from streamseg.api.result import Result
from streamseg.cli.display import learners_printing_aside, print_json, tell
from streamseg.engine.pacing import Transport
from streamseg.log.records import Sink
from streamseg.views.terminal.keyboard import has_keyboard
from streamseg.views.terminal.progress import ProgressLines


@contextmanager
def showing(
    as_json: bool,
    *,
    speed: float | None = None,
    paused: bool = False,
    end: int | None = None,
    reads_stdin: bool = False,
) -> Iterator[dict[str, Any]]:
    """The keywords that let `run`, `replay` or `resume` be seen and steered.

    The scores are printed afterwards, even if it is interrupted.
    """
    has_keys = has_keyboard() and not reads_stdin
    if paused and not has_keys:
        cause = "standard input for its keys, not for a corpus" if reads_stdin else "a terminal"
        raise click.UsageError(f"--paused needs {cause}.")
    result, transport = Result(history=as_json, answers=False), None
    try:
        with ExitStack() as stack:
            view: Sink = ProgressLines(tell, end, brief=not as_json and _seen_together())
            # A dashboard would draw over a corpus that is being typed.
            if _is_terminal() and not (reads_stdin and sys.stdin and sys.stdin.isatty()):
                from streamseg.views.terminal.dashboard.live import Dashboard

                transport = Transport(speed, paused)
                view = stack.enter_context(Dashboard(transport, has_keys, end))
            else:
                stack.enter_context(learners_printing_aside())
            yield {"result": result, "sinks": [view], "transport": transport}
    except KeyboardInterrupt:
        if not result.utterances:
            raise
        _print(result, as_json)
        if result.complete or not _seen_together():
            raise
        raise click.exceptions.Exit(130) from None  # it has just said that it was interrupted
    _print(result, as_json)


def _is_terminal() -> bool:
    return sys.stdout.isatty() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _seen_together() -> bool:
    """Whether stdout ends up where stderr does: directly, or on a terminal by way of a pipe."""
    with suppress(OSError, ValueError):
        out, err = os.fstat(sys.stdout.fileno()), os.fstat(sys.stderr.fileno())
        if sys.stderr.isatty():
            return sys.stdout.isatty() or stat.S_ISFIFO(out.st_mode)
        return bool(out.st_ino) and os.path.samestat(out, err)
    return False


def _print(result: Result, as_json: bool) -> None:
    from streamseg.views.wording import ending

    if as_json:
        print_json(result.as_dict())
    else:
        from streamseg.views.terminal.tables import print_summary, summary_key

        print_summary(result)
        tell(summary_key(result))
    if not result.complete:
        tell(ending(result))
