"""An agent: one learner on its own thread, with its time kept and its answers checked."""

import copy
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from streamseg.arrays import Cuts, Ints
from streamseg.corpus.corpus import Corpus
from streamseg.corpus.speech import Speech
from streamseg.corpus.utterances import Utterances
from streamseg.engine.cpu import Stopwatch, ThreadsStopwatch
from streamseg.engine.threads import Worker
from streamseg.engine.translation import Translation
from streamseg.errors import InputError, LearnerError
from streamseg.jit import working_seconds
from streamseg.learners.contract import (
    Explanation,
    Learner,
    Revision,
    Snapshot,
    operations,
    past_of,
)
from streamseg.log.records import Entrant
from streamseg.notices import LEARNER
from streamseg.stimuli.derived import pieces
from streamseg.stimuli.timeline import NIGHT, Timing

Plain = TypeVar("Plain")
SNAPSHOT_WORDS = 10


class Request(NamedTuple):
    """A step as a learner gets it: without gold."""

    operation: str
    argument: Speech | int | None = None


class Reply(NamedTuple):
    value: Any
    """None if the learner lacks the operation; a LearnerError if it failed."""
    seconds: float


class Agent:
    def __init__(
        self,
        build: Callable[[], Learner],
        turn: "threading.Lock | None" = None,
        worker: Worker | None = None,
    ) -> None:
        """The learner is built on the thread that it keeps, as neural libraries expect.

        People's own learners that share a `turn` hear one at a time.
        """
        self.worker = worker or Worker()
        turn = turn or threading.Lock()
        self._watch: Stopwatch = ThreadsStopwatch(turn)

        def built() -> Learner:
            with self._watch.running():  # it notes the threads that the learner starts
                return build()

        self.learner = self.worker.call(built)
        if type(self.learner).__module__.startswith("streamseg."):
            learner = self.learner
            self._watch = Stopwatch(lambda: sum(getattr(learner, "thread_seconds", ())))
        elif self.learner.batch:  # it must hold up no one
            self._watch = ThreadsStopwatch(threading.Lock())
        self._past = past_of(self.learner)
        self.reporter = self._past.reporter

    def enter(self, corpus: Corpus, timing: Timing) -> "Agent":
        """Get ready for a stream. The learner's clock goes on from whatever it heard before."""
        past, kind = self._past, type(self.learner)
        try:
            self._translation = Translation(past, corpus, timing)
        except InputError as error:
            raise InputError(f"learner {past.spec}: {error}") from None
        self._sleeps = self.learner.sleeps is True and not self.learner.batch
        if self._sleeps and not timing.has_nights:
            raise InputError(
                f"learner {past.spec} waits for sleep, and this timeline has no nights. Add "
                "--waking-hours (20 at most), --per-day or --calendar."
            )
        self.entrant = Entrant(
            past.name,
            past.spec,
            past.parameters,
            operations(kind),
            bool(self.learner.batch),
            past.oracle,
            past.revision,
            past.heard,
        )
        self._watch.seconds = 0.0
        self.seconds_per_unit = np.inf
        """The cost of its latest batch, by which the source sizes the next."""
        return self

    @property
    def heard(self) -> int:
        """How many utterances of this stream."""
        return self._past.heard - self.entrant.heard_before

    def work(self, requests: Sequence[Request]) -> list[Reply]:
        """A reply to each request, up to the first that fails. It runs on the agent's `worker`."""
        LEARNER.set(self._past.name)
        began, units, replies = working_seconds(), 0, []
        for operation, argument in requests:
            try:
                replies.append(Reply(self._answer(operation, argument), self._watch.seconds))
            except LearnerError as error:
                return [*replies, Reply(error, self._watch.seconds)]
            if operation == "hear" and isinstance(argument, Speech):
                units += len(argument.units)
        if units:
            self.seconds_per_unit = (working_seconds() - began) / units
        return replies

    def ask(self, operation: str, argument: Speech | int | None = None) -> Any:
        """The learner's checked answer to one request, or None if it lacks the operation."""
        try:
            replies = self.worker.call(lambda: self.work([Request(operation, argument)]))
        except KeyboardInterrupt:
            self.stop()
            raise
        raise_failure(replies)
        return replies[0].value

    def answers(self, corpus: Corpus) -> Iterator[tuple[Utterances, Cuts]]:
        """Each piece of a stream with the answer to it, outside any simulation."""
        name = f"learner {self.entrant.spec}"
        for part in [corpus.whole(name)] if self.entrant.batch else pieces(corpus):
            yield part, self.ask("hear", part.speech)

    def hear_all(self, corpus: Corpus) -> None:
        for _ in self.answers(corpus):
            pass

    def stop(self) -> None:
        self.reporter.stopped = True
        self.worker.close()

    def _answer(self, operation: str, argument: Speech | int | None) -> Any:
        if operation != "hear" and operation not in self.entrant.operations:
            return None
        if isinstance(argument, Speech):
            argument = self._translation(argument)
        try:
            self.reporter(self.reporter.share)
            return _OPERATIONS[operation](self, argument)
        except InputError as error:
            raise LearnerError(f"learner {self.entrant.spec}: {error}") from None
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            inside = frame.filename != __file__
            where = f" ({Path(frame.filename).name}, line {frame.lineno})" if inside else ""
            raise LearnerError(
                f"learner {self.entrant.spec} failed in {operation}, after {self.heard:,} "
                f"utterances: {type(error).__name__}: {error}{where}"
            ) from error

    def _hear(self, speech: Speech) -> Cuts:
        mornings = self._mornings(speech)
        if not mornings:
            return self._hear_awake(speech)
        answers = [self._hear_awake(speech.part(0, mornings[0]))] if mornings[0] else []
        for start, end in pairwise([*mornings, speech.size]):
            with self._watch.running():
                self.learner.sleep()
            answers.append(self._hear_awake(speech.part(start, end)))
        return np.concatenate(answers)

    def _mornings(self, speech: Speech) -> list[int]:
        """The utterances before which the learner sleeps."""
        if not self._sleeps:
            return []
        before = self._past.last_onset if self._past.heard else np.inf
        return np.flatnonzero(np.diff(speech.onsets, prepend=before) >= NIGHT).tolist()

    def _hear_awake(self, speech: Speech) -> Cuts:
        offsets, onset = speech.offsets.copy(), float(speech.onsets[-1])  # it could change its own
        with self._watch.running():
            answer = self.learner.hear(speech)
        cuts = checked_cuts(answer, offsets)
        past = self._past
        past.heard, past.last_onset = past.heard + len(offsets) - 1, onset
        past.last_length = int(offsets[-1] - offsets[-2])
        return cuts

    def _segment(self, speech: Speech) -> Cuts:
        offsets = speech.offsets.copy()
        return checked_cuts(self.learner.segment(speech), offsets)

    def _familiarity(self, strings: Speech) -> list[float]:
        return np.array(self.learner.familiarity(strings), float).reshape(strings.size).tolist()

    def _snapshot(self, top: int | None) -> Snapshot:
        return _as_plain(self.learner.snapshot(top or SNAPSHOT_WORDS), Snapshot)

    def _explain(self, utterance: Speech) -> Explanation:
        learner = self.learner
        if self._mornings(utterance):
            (learner := copy.deepcopy(learner)).sleep()
        return _as_plain(learner.explain(utterance), Explanation)

    def _revised(self, _: None) -> Revision:
        """Places count from this stream's start, so those of an earlier one are negative."""
        places, cuts = self.learner.revised()
        places = np.array(places, np.int64)
        if places.ndim != 1 or ((places < 0) | (places >= self._past.heard)).any():
            raise ValueError("it revised utterances that it has not heard")
        return Revision(places - self.entrant.heard_before, cuts)


_OPERATIONS: dict[str, Callable[[Agent, Any], Any]] = {
    "hear": Agent._hear,
    "segment": Agent._segment,
    "familiarity": Agent._familiarity,
    "snapshot": Agent._snapshot,
    "explain": Agent._explain,
    "revised": Agent._revised,
}


def raise_failure(replies: Sequence[Reply]) -> None:
    for reply in replies:
        if isinstance(reply.value, LearnerError):
            raise reply.value


def checked_cuts(answer: Any, offsets: Ints) -> Cuts:
    """A learner's answer as our own array, with a cut at the end of every utterance."""
    cuts = np.array(answer)
    if cuts.dtype != np.bool_ or cuts.shape != (offsets[-1],):
        raise ValueError(
            f"it must answer with a boolean for each of the {offsets[-1]:,} units, but gave a "
            f"{type(answer).__name__} of shape {cuts.shape} and type {cuts.dtype}"
        )
    cuts[offsets[1:] - 1] = True
    return cuts


def _as_plain(answer: object, kind: type[Plain]) -> Plain:
    return msgspec.convert(msgspec.to_builtins(answer, enc_hook=_number), kind)


def _number(value: Any) -> Any:
    if not isinstance(value, np.generic):
        raise TypeError(f"its answer holds a {type(value).__name__}, which is not plain data")
    return value.item()
