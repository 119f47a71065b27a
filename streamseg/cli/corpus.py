"""`streamseg corpus list`, `fetch`, `stats` and `convert`."""

from typing import Any

import click

import streamseg
from streamseg.cli import options
from streamseg.cli.help import Command, choice, group, option
from streamseg.views.text import plain

_WRITTEN_FORMATS = ("characters", "tagged", "dotted", "csv", "tsv", "prepared", "gold")


@click.group()
def corpus() -> None:
    """List, download, count and convert corpora.

    A corpus is a collection of transcribed speech. Some are known by name, and you can also use
    your own files. `streamseg corpus COMMAND --help` says more about each command.
    """


@corpus.command("list", cls=Command, examples={"corpus list": "See which corpora there are."})
def list_() -> None:
    """List the corpora that are known by name.

    Each line also says whether the corpus is on this computer. Any of these names can follow
    --corpus, and is downloaded when it is first needed.
    """
    corpora = streamseg.list_corpora()
    width = max(len(each.name) for each in corpora)
    for each in corpora:
        click.echo(f"{each.name:{width}}  {each.status:8}  {each.description}")


@corpus.command(
    cls=Command, examples={"corpus fetch br ipa-french": "Get two corpora, to work offline later."}
)
@click.argument("names", nargs=-1, required=True)
def fetch(names: tuple[str, ...]) -> None:
    """Download corpora by name.

    NAMES are from `streamseg corpus list`. It prints where the files are, and whom to cite.
    """
    from streamseg.cli.display import tell

    for name in names:
        for path in streamseg.fetch_corpus(name, tell=tell):
            click.echo(plain(str(path)))


@corpus.command(
    cls=Command,
    examples={
        "corpus stats nursery": "Count the built-in corpus.",
        "corpus stats Sachs --espeak en-us": "Check how a folder of CHILDES transcripts is read.",
    },
)
@click.argument("source", metavar="PATH|NAME")
@group(options.OUTPUT, options.OUT, options.JSON, options.FORCE)
@options.reading_options
def stats(source: str, **settings: Any) -> None:
    """Count a corpus's utterances, words and sounds.

    The corpus is a file, a folder, or a name from `streamseg corpus list`. This also says what had
    to be left out of it, and why.
    """
    from streamseg.cli.display import tell

    found = streamseg.corpus_stats(source, tell=tell, **settings)
    if settings["out"] is None:
        lines = found.printed(settings["as_json"])
        click.echo("\n".join(lines if settings["as_json"] else map(plain, lines)))


@corpus.command(
    cls=Command,
    examples={
        "corpus convert nursery nursery.csv": "Make a table for a spreadsheet.",
        "corpus convert nursery prepared.txt --to prepared": "Make a file for `streamseg segment`.",
    },
)
@click.argument("source", metavar="PATH|NAME")
@click.argument("target", metavar="[FILE]", required=False)
@group(
    options.OUTPUT,
    option(
        "--to FORMAT",
        "Write this format: csv, tsv, characters (D6 kIti), tagged (k ɪ t i ;eword), dotted "
        "(K.IH1|T.IY0), prepared (spaces between phones) or gold (spaces between words).",
        "csv or tsv if FILE ends so, else tagged",
        type=choice(*_WRITTEN_FORMATS),
    ),
    option("--no-stress", "Leave out the stress."),
    options.OUT,
    options.FORCE,
)
@options.reading_options
def convert(source: str, target: str | None, **settings: Any) -> None:
    """Write a corpus in another format.

    The corpus is a file, a folder, or a name from `streamseg corpus list`. Without FILE, the result
    is printed. `prepared` and `gold` are the two files that `streamseg segment`, `streamseg score`
    and the wordseg package take.
    """
    from streamseg.cli.display import tell

    streamseg.convert_corpus(source, target, tell=tell, **settings)
