"""`streamseg resume`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import tell
from streamseg.cli.help import command, group, option


@command({"resume run.msgpack": "Finish a run that was stopped with Ctrl-C."})
@click.argument("log")
@group(
    options.HEARD,
    option(
        "--corpus PATH",
        "Say where the corpus or its folder is now.",
        "beside the log, or where it was",
    ),
)
@group(
    options.LEARNERS,
    options.learner_option(
        "If the run had a learner of your own, name it again, as in mine.py:Mine. A log never "
        "loads code by itself."
    ),
)
@group(
    options.OUTPUT,
    options.JSON,
    option("--force", "Replace files of --segmented that another run wrote."),
)
def resume(log: str, as_json: bool, **flags: Any) -> None:
    """Finish a run that was stopped early.

    LOG is the file that `streamseg run --log` was writing. The learners hear the corpus again from
    its start, and the log ends up with the answers and scores of an unbroken run.
    """
    from streamseg.cli.screen import showing

    with showing(as_json) as shown:
        streamseg.resume(log, tell=tell, **shown, **flags)
