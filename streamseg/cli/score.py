"""`streamseg score`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.display import tell
from streamseg.cli.help import command, group, option


@command(
    {
        "score gold.txt segmented.txt": "Score a file whose phones are single characters.",
        "score gold.txt segmented.txt --prepared prepared.txt": "Score one with longer units.",
    }
)
@click.argument("gold")
@click.argument("segmented", default="-")
@group(
    options.SCORING,
    option(
        "--prepared FILE",
        "Take the units (phones or syllables) from this file, which has the same utterances with "
        "a space after each unit. Only the Rand index needs them. That score asks of each pair of "
        "units whether both files put them in one word.",
        "each character is a unit",
    ),
)
@group(options.OUTPUT, options.OUT, options.JSON, options.FORCE)
@group(
    "Reading the files",
    option("--encoding NAME", options.ENCODING_TEXT, "utf-8", default="utf-8"),
    *map(options.encoding_of, ("gold", "segmented", "prepared")),
)
def score(gold: str, segmented: str, **flags: Any) -> None:
    """Score a file of found words against a file of the true ones.

    GOLD has the true words and SEGMENTED has those that a learner found. Both have an utterance on
    each line, with spaces between its words. Without SEGMENTED, or with -, standard input is read.
    The scores have the names that the wordseg package gives them.
    """
    from streamseg.api.score import printed

    scores = streamseg.score(gold, segmented, **flags)
    if flags["prepared"] is None:
        tell("The Rand index takes each character for a unit. For longer units, add --prepared.")
    if flags["out"] is None:
        click.echo(printed(scores, flags["as_json"]), nl=False)
