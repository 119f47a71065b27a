"""`streamseg replay`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import tell
from streamseg.cli.help import command, group, option


@command(
    {
        "replay run.msgpack --speed 20": "Watch a logged run.",
        "replay run.msgpack --to 1000 --block 100": "Score its start again, in finer steps.",
    }
)
@click.argument("log")
@group(
    options.HEARD,
    option("--from N", "Skip the first N utterances.", "0", name="start", type=int, default=0),
    option("--to N", "Stop after the log's first N utterances.", "all", name="end", type=int),
)
@group(
    options.LEARNERS,
    options.learner_option(
        "Let a new learner hear the logged speech too. With --verify, name a learner of your own "
        f"again instead. {options.SPEC}"
    ),
    option("--verify", "Run the logged learners again, and check that every answer is the same."),
)
@group(options.WATCHING, options.SPEED, options.PAUSED)
@group(
    options.SCORING,
    option(
        "--block N|TIME",
        "Score the answers again in stretches (blocks) of N utterances, or of a time such as 1h.",
        "as in the run",
    ),
    options.BY,
)
@group(options.OUTPUT, options.JSON)
def replay(log: str, paused: bool, as_json: bool, **flags: Any) -> None:
    """Show a logged run again.

    LOG is a file that `streamseg run --log` wrote. Neither the corpus nor the learners are needed.

    On a terminal, space pauses, n steps one utterance, b steps to the end of the block, + and -
    change the speed, and ? explains the screen.
    """
    from streamseg.cli.screen import showing

    speed, end = flags["speed"], flags["end"]
    with showing(as_json, speed=speed, paused=paused, end=end) as shown:
        streamseg.replay(log, **shown, **flags)
    if flags["verify"]:
        tell("Verified: the learners gave every logged answer again.")
