"""`streamseg segment`."""

import sys
from typing import Any

import click

from streamseg.cli import options
from streamseg.cli.display import learners_printing_aside, tell
from streamseg.cli.help import command, group, option
from streamseg.views.text import plain


@command(
    {
        "segment prepared.txt --learner tp": "Print the words that one learner finds.",
        "segment test.txt --train train.txt --learner lm --out words.txt": (
            "Learn from one file, and then cut another."
        ),
    }
)
@click.argument("file", default="-")
@group(
    "Learner",
    option("--learner SPEC", f"Use this learner. {options.SPEC}", required=True),
    option("--train FILE", "Learn from this file first, and learn nothing from the one to cut."),
    options.SEED,
)
@group(options.OUTPUT, options.OUT, options.FORCE)
@options.reading_options
@group("Reading the files", options.encoding_of("train"))
def segment(file: str, learner: str, **flags: Any) -> None:
    """Cut a file's utterances into words, and print them.

    FILE is a prepared file: it has an utterance on each line, with spaces between its phones or
    syllables. For other kinds of corpus, give --format. Without FILE, or with -, standard input is
    read. `streamseg score` can score the result.
    """
    from streamseg.api.segment import answers

    with learners_printing_aside():
        texts = answers(file, learner, tell=tell, **flags)
    for text in texts if flags["out"] is None else ():
        print("\n".join(map(plain, text.split("\n"))) if sys.stdout.isatty() else text, end="")
