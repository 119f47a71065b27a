"""Showing a run, live or replayed: progress on stderr, then its scores on stdout."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from streamseg.api.result import Result
from streamseg.cli.display import announcing_compiles, learners_printing_aside, print_json, tell
from streamseg.engine.pacing import Transport
from streamseg.log.records import Sink
from streamseg.views.terminal.progress import ProgressLines


@contextmanager
def showing(
    as_json: bool, compiles: bool, transport: Transport | None = None, end: int | None = None
) -> Iterator[tuple[Result, Sink]]:
    """The Result to fill and the view to feed. An interrupted run shows its scores too."""
    result = Result(history=as_json, answers=False)
    try:
        with ExitStack() as stack:
            if compiles:
                stack.enter_context(announcing_compiles())
            view: Sink = ProgressLines(tell, end)
            if sys.stdout.isatty() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
                from streamseg.views.terminal.dashboard import Dashboard

                view = stack.enter_context(Dashboard(transport, end))
            else:
                stack.enter_context(learners_printing_aside())
            yield result, view
    except KeyboardInterrupt:
        if result.utterances:
            _print(result, as_json)
        raise
    _print(result, as_json)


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
