"""`streamseg words`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import print_json, tell
from streamseg.cli.help import command, group, option


@command(
    {
        "words run.msgpack --out words.csv": "Make a table of when each word was found.",
        "words run.msgpack --norms wordbank": "Ask whether children learn the same words first.",
    }
)
@click.argument("source", metavar="LOG|DIR")
@options.norms_options
@group("Finding files", options.SWEEP_CORPUS)
@group(options.SCORING, options.FUNCTION_WORDS)
@group(
    options.OUTPUT,
    option("--out FILE.csv", "Write a table with a row for each learner and word."),
    options.JSON,
    options.FORCE,
)
def words(source: str, as_json: bool, **flags: Any) -> None:
    """Say which words each learner found, and when.

    It also scores morphemes, and reasonable errors: wrong words that a child could still use. LOG
    is a file that `streamseg run --log` wrote, and DIR is the folder of a sweep.
    """
    from streamseg.views.terminal.words import print_words

    found = streamseg.words(source, tell=tell, **flags)
    if as_json:
        print_json(
            {name: found.table(name) for name in ("norms", "morphemes", "reasonable_errors")}
        )
    else:
        print_words(found)
    if flags["out"]:
        tell(f"Wrote {flags['out']}")
