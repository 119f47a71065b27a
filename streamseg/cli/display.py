"""What every command prints, and where: results on stdout, and all else on stderr."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress

import click

from streamseg.views.text import plain


def tell(message: str) -> None:
    with suppress(OSError):  # a closed stderr must not cost the run
        print("\n".join(map(plain, message.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def learners_printing_aside() -> Iterator[None]:
    """What a user's learner prints, from Python or from a library's C, goes to stderr."""
    sys.stdout.flush()
    with ExitStack() as stack:
        with suppress(OSError):  # one of the two is closed
            stack.callback(os.close, saved := os.dup(1))
            os.dup2(2, 1)
            stack.callback(os.dup2, saved, 1)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


def print_json(content: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(content, enc_hook=lambda number: number.item()).decode())
