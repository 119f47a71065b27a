"""`streamseg learners`."""

import re
from typing import TYPE_CHECKING

import click

import streamseg
from streamseg.cli.help import command

if TYPE_CHECKING:
    from streamseg.api.learners import LearnerCard

_ABILITIES = {
    "hear": "cut each utterance as it learns from it",
    "segment": "take a test without learning from it (--holdout)",
    "snapshot": "show its memory",
    "familiarity": "rate how familiar a string is (`streamseg lab`)",
    "explain": "say why it cut as it did (`streamseg inspect`)",
    "revised": "change its mind about earlier utterances",
}


@command(
    {
        "learners": "List them all.",
        "learners lm": "Read about one, and see its parameters.",
    }
)
@click.argument("name", required=False)
def learners(name: str | None) -> None:
    """List the learners, or describe one of them.

    A learner is a model of how an infant finds words. With its NAME, this prints how it works, the
    parameters that you can set, and their defaults.
    """
    page = click.get_current_context().make_formatter()
    if name:
        _describe(streamseg.describe_learner(name), page)
    else:
        page.write_dl([(c.name, c.description.splitlines()[0]) for c in streamseg.list_learners()])
        page.write_paragraph()
        page.write_text(
            "Each is a model of how an infant finds words. `streamseg learners NAME` describes one "
            "and its parameters, and `streamseg run --learner NAME` runs it."
        )
    click.echo(page.getvalue(), nl=False)


def _describe(card: "LearnerCard", page: click.HelpFormatter) -> None:
    from streamseg.learners.spec_text import SpecText  # --help does without it

    for paragraph in f"{card.name}: {card.description}".split("\n\n"):
        page.write_paragraph()
        page.write(_refolded(paragraph, page.width) + "\n")
    defaults = dict.fromkeys(card.required, "(required)") | card.defaults
    if defaults:
        with page.section("Defaults"):
            for key, value in defaults.items():
                spec = SpecText.of(card.name, {key: value})
                page.write_text(str(spec).removeprefix(f"{card.name}:"))
        page.write_paragraph()
        page.write_text(f'To set parameters, write --learner "{card.name}:NAME=VALUE,NAME=VALUE".')
    with page.section("What it can do"):
        page.write_dl([(name, f"It can {_ABILITIES[name]}.") for name in card.operations])
    page.write_paragraph()
    page.write_text(
        f"This is revision {card.revision}. The number rises if a release changes its answers."
    )


def _refolded(paragraph: str, width: int) -> str:
    """A docstring's paragraph at the terminal's width. Code stays, and parameters start lines."""
    if ">>>" in paragraph or paragraph.startswith(" "):
        return paragraph
    items = re.split(r"\n(?=\w+(?:, \w+)*: |- )", paragraph)
    indent = "    " * (len(items) > 1)
    return "\n".join(click.wrap_text(" ".join(item.split()), width, "", indent) for item in items)
