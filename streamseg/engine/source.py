"""The source: the corpus as timed batches."""

from collections.abc import AsyncIterator, Callable

from streamseg.corpus.corpus import Corpus
from streamseg.corpus.utterances import Utterances
from streamseg.engine.threads import Worker

BATCH_SECONDS = 0.05
"""The work that a batch gives the slowest learner: enough to hide the hop to its thread."""
FIRST_UNITS = 32
MOST_UNITS = 2**18


async def batches(
    corpus: Corpus, seconds_per_unit: Callable[[], float]
) -> AsyncIterator[Utterances]:
    """The corpus in batches sized to the learners."""
    chunks, reader = corpus.chunks(), Worker()
    while (chunk := await reader.awaited(lambda: next(chunks, None))) is not None:
        start = 0
        while start < len(chunk):
            units = min(MOST_UNITS, max(FIRST_UNITS, BATCH_SECONDS / (seconds_per_unit() + 1e-12)))
            end = min(
                len(chunk), int(chunk.offsets.searchsorted(chunk.offsets[start] + int(units)))
            )
            yield chunk.part(start, end)
            start = end
