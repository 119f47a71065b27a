"""What streamseg says to the user: its errors, and messages."""

import difflib
from collections.abc import Callable, Collection, Iterable

Tell = Callable[[str], None]
"""Takes a message for the user that is no error, such as news of a download."""


def silent(message: str) -> None:
    """The `Tell` that tells no one."""


class StreamsegError(Exception):
    """A failure with a message meant for the user."""


class InputError(StreamsegError, ValueError):
    """The user's input is wrong. The message gives the place, the cause and the remedy."""


class UnavailableError(InputError):
    """One learner cannot be asked, though others might."""


class LearnerError(StreamsegError):
    """A learner raised, or gave an answer that is not one."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, which suggests the nearest known one."""
    choices = list(known)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"unknown {kind} {name!r}.{hint} Known: {', '.join(choices) or 'none'}.")


def missing_package(needer: str, extra: str) -> InputError:
    """The error for one of streamseg's extras that is not installed."""
    return InputError(
        f"{needer} needs the package {extra}. In streamseg's folder, run "
        f'`uv sync --extra {extra}` if you use uv, or else `pip install ".[{extra}]"`.'
    )


def check_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    """Refuse the first of `names` that is not known."""
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)
