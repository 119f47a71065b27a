"""The layout of `--help`: options in titled groups, then examples."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import click

Decorated = TypeVar("Decorated", bound=Callable[..., Any])
OTHER = "Other"


class Option(NamedTuple):
    """An option that is not yet part of any command."""

    names: list[str]
    details: dict[str, Any]


def option(
    usage: str, text: str, unless_given: str = "", *, name: str = "", **details: Any
) -> Option:
    """`usage` is its flags and then its value, as in `-j --jobs N`; with no value it is a switch.

    `unless_given` describes the default, and `name` is the parameter's, if not the flag's.
    """
    *flags, last = usage.split()
    if last.startswith("-"):
        flags, details = [*flags, last], {"is_flag": True, **details}
    else:
        details["metavar"] = last
    text += f"  [default: {unless_given}]" if unless_given else ""
    return Option([*flags, name] if name else flags, {"help": text, **details})


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


class _Grouped(click.Option):
    def __init__(self, *args: Any, title: str, **details: Any) -> None:
        super().__init__(*args, **details)
        self.title = title


def group(title: str, *options: Option) -> Callable[[Decorated], Decorated]:
    """Give a command these options. Groups with one title are shown as one."""

    def add(command: Decorated) -> Decorated:
        for names, details in reversed(options):
            command = click.option(*names, cls=_Grouped, title=title, **details)(command)
        return command

    return add


class Command(click.Command):
    def __init__(self, *args: Any, examples: dict[str, str], **details: Any) -> None:
        """`examples` gives, for each command line after `streamseg`, what it does."""
        super().__init__(*args, **details)
        self.examples = examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                groups.setdefault(getattr(parameter, "title", OTHER), []).append(row)
        for title, rows in groups.items():
            with formatter.section(title if len(groups) > 1 else "Options"):
                # Every group's text starts in one column, which leaves it most of the line.
                formatter.write_dl([(flags.ljust(21), text) for flags, text in rows], col_max=21)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for line, purpose in self.examples.items():
                formatter.write_text(purpose)
                formatter.write(f"    streamseg {line}\n")  # never folded, so it can be copied


def command(examples: dict[str, str], name: str | None = None) -> Callable[[Any], Command]:
    return click.command(name, Command, examples=examples)
