"""Text files, read in blocks of whole lines."""

import codecs
import copy
import hashlib
import io
import os
import stat
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from streamseg import limits
from streamseg.corpus.read.signatures import refuse_binary
from streamseg.corpus.settings import STANDARD_INPUT
from streamseg.errors import InputError

# The strings of a small block stay in the processor's cache.
BLOCK_BYTES = 2**15
SAMPLE_LINES = 200

File = str | os.PathLike[str]


class Block(NamedTuple):
    """Consecutive lines, without the end of the last."""

    first: int
    """The number of the first, from 1."""
    text: str

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class OpenFile(NamedTuple):
    name: str
    blocks: Iterator[Block]


def shown(path: str | Path) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def check_one_pipe(*files: object) -> None:
    if sum(isinstance(file, str) and file == STANDARD_INPUT for file in files) > 1:
        raise InputError("only one file can be standard input (-). Name the other.")


def peek(blocks: Iterator[Block]) -> tuple[list[str], Iterator[Block]]:
    """The first lines that are not blank, and all the blocks, those of the sample included."""
    seen: list[Block] = []
    sample: list[str] = []
    for block in blocks:
        seen.append(block)
        sample += islice(filter(str.strip, block.lines), SAMPLE_LINES - len(sample))
        if len(sample) == SAMPLE_LINES:
            break
    return sample, chain(seen, blocks)


def whole_text(blocks: Iterator[Block]) -> str:
    return "\n".join([block.text for block in blocks])


class TextFiles:
    """Reads the files of one corpus, and keeps a digest of all that it read."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self.encoding, self._option = _known(encoding), "--encoding"
        self.paths: list[Path] = []
        self._digests: list[str] = []

    def encoded(self, encoding: str | None, option: str) -> "TextFiles":
        """For a file whose own encoding `option` names. It joins the same paths and digest."""
        files = copy.copy(self)
        files.encoding, files._option = _known(encoding or self.encoding), option
        return files

    @property
    def sha256(self) -> str:
        """That of the only file, or else that of the files' own digests, in order."""
        if len(self._digests) == 1:
            return self._digests[0]
        return hashlib.sha256("".join(self._digests).encode()).hexdigest()

    def blocks(self, path: str | Path) -> Iterator[Block]:
        if path == STANDARD_INPUT:
            # The raw stream returns what has arrived, and holds no lock while it waits.
            stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
            yield from self.arriving(stream, shown(path))
            return
        self.paths.append(file := path if isinstance(path, Path) else Path(path))
        try:
            with file.open("rb", buffering=0) as stream:
                before = _version(stream)
                yield from self.arriving(stream, str(path))
                if _version(stream) != before:
                    raise InputError(
                        f"{path} changed while it was being read. Try again when it is finished."
                    )
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None

    def numbered(self, path: str | Path) -> Iterator[tuple[int, str]]:
        for block in self.blocks(path):
            yield from enumerate(block.lines, block.first)

    def arriving(self, stream: IO[bytes], name: str) -> Iterator[Block]:
        """The lines of `stream`, each block as soon as it can be had."""
        decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(self.encoding)(), translate=True
        )
        digest = hashlib.sha256()
        first, unfinished, ended = 1, "", False
        while not ended:
            data = stream.read(BLOCK_BYTES)
            if first == 1 and not unfinished:
                refuse_binary(name, data)
            digest.update(data)
            ended = not data
            try:
                text = unfinished + decoder.decode(data, final=ended)
            except UnicodeError as error:
                good = data[: getattr(error, "start", 0)]
                raise self._undecodable(name, first + good.count(b"\n")) from None
            if b"\0" in data and "\0" in text:  # the bytes are much faster to search
                line = first + text.count("\n", 0, text.index("\0"))
                raise self._undecodable(name, line, "has a NUL byte, so it ")
            # Files that were joined with `cat` have byte order marks in the middle too.
            if "\ufeff" in text:
                text = text.replace("\ufeff", "")
            if ended and text and not text.endswith("\n"):
                text += "\n"
            whole, end, unfinished = text.rpartition("\n")
            # Only a line that began in an earlier block can be too long.
            if len(text) > (most := limits.LINE_CHARACTERS) and "\n" not in text[: most + 1]:
                raise InputError(
                    f"{name}, line {first}: the line is over "
                    f"{limits.LINE_CHARACTERS:,} characters long. Put each utterance, of at most "
                    f"{limits.UTTERANCE_UNITS:,} units, on a line of its own."
                )
            if end:
                yield Block(first, whole)
                first += whole.count("\n") + 1
        self._digests.append(digest.hexdigest())

    def _undecodable(self, name: str, line: int, cause: str = "") -> InputError:
        return InputError(
            f"{name}, line {line}: the line {cause}cannot be decoded as {self.encoding} text. "
            f"Save the file as UTF-8, or name its encoding: {self._option} cp1252, utf-16, ..."
        )


def _version(stream: IO[bytes]) -> tuple[int, int] | None:
    """What changes when a plain file is written to. A named pipe is meant to be."""
    status = os.fstat(stream.fileno())
    return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or latin-1."
        ) from None
    return encoding
