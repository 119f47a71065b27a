import shlex

import click
import pytest
from click.testing import CliRunner

from streamseg.cli import streamseg as root
from streamseg.learners.registry import BUILT_IN


def commands(group=root, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


COMMANDS = dict(commands())


def printed(*arguments):
    done = CliRunner().invoke(root, arguments, prog_name="streamseg", terminal_width=78)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.mark.parametrize("path", [(), ("corpus",), *COMMANDS], ids=" ".join)
def test_help_fits_80_columns_and_nothing_is_cut_short(path):
    _, *lines = printed(*path, "--help").splitlines()
    assert max(map(len, lines)) <= 80 and not any(line.endswith("...") for line in lines)


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_every_option_has_a_group_and_a_sentence(path):
    for option in COMMANDS[path].params:
        if isinstance(option, click.Option):
            sentences = option.help.split("  [default: ")[0]
            assert option.title and sentences[0].isupper() and sentences.endswith("."), option.name
            for name in getattr(option.type, "choices", ()):
                assert name in f"{option.metavar} {option.help}", option.name


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_every_example_parses(path):
    assert COMMANDS[path].examples
    for example in COMMANDS[path].examples:
        words = shlex.split(example)
        assert tuple(words[: len(path)]) == path
        COMMANDS[path].make_context(path[-1], words[len(path) :])


@pytest.mark.parametrize("name", [(), *zip(BUILT_IN)], ids=" ".join)
def test_learners_are_described_within_80_columns(name):
    prose = [part for part in printed("learners", *name).split("\n\n") if ">>>" not in part]
    assert max(len(line) for part in prose for line in part.splitlines()) <= 80
