import asyncio
import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from support.processes import scores, wait_until

import streamseg
from streamseg import InputError, Learner, LearnerError
from streamseg.engine import source, threads
from streamseg.learners.contract import Revision
from streamseg.log.records import Answered, Header, Heard, Progress, Scored, Trailer

LEARNERS = ["random", "lm:half_life=5m", "multicue:half_life=100"]
RUN = {"learners": LEARNERS, "limit": 730, "block": 200}


@pytest.fixture
def no_thread_survives():
    before = set(threading.enumerate())
    yield
    wait_until(lambda: all(t in before or t.name != threads.NAME for t in threading.enumerate()))


@pytest.fixture(scope="module")
def baseline():
    return streamseg.run(**RUN)


def test_blocks_cover_the_stream_and_the_last_is_short(baseline):
    for learner in baseline.learners:
        spans = [(block.start, block.end) for block in learner.blocks]
        assert spans == [(0, 200), (200, 400), (400, 600), (600, 730)]
        assert learner.overall.word.true == baseline.words
        assert learner.overall.word.hits == sum(block.counts.word.hits for block in learner.blocks)


@pytest.mark.parametrize("most_units", [1, 333])
def test_batch_size_changes_nothing(baseline, monkeypatch, most_units):
    monkeypatch.setattr(source, "MOST_UNITS", most_units)
    assert scores(streamseg.run(**RUN)) == scores(baseline)


def test_pacing_changes_nothing(baseline):
    assert scores(streamseg.run(**RUN, speed=10_000)) == scores(baseline)


def test_neighbours_and_place_change_nothing(baseline):
    for place, spec in enumerate(LEARNERS):
        run = streamseg.run(**RUN | {"learners": ["random:rate=0.9", spec]})
        assert scores(run)[1] == scores(baseline)[place]


def test_the_seed_matters(baseline):
    assert streamseg.run(**RUN, seed=1).segmented(0) != baseline.segmented(0)


def test_blocks_by_time(baseline):
    run = streamseg.run(**RUN | {"block": "10m"})
    learner = run.learners[1]
    assert [block.time // 600 for block in learner.blocks] == list(range(int(run.time // 600) + 1))
    assert [memory.after for memory in learner.memories] == [block.end for block in learner.blocks]
    assert learner.overall == baseline.learners[1].overall


def test_the_api_works_inside_an_event_loop_and_leaves_no_task(baseline):
    async def notebook():
        awaited, blocking = await streamseg.arun(**RUN), streamseg.run(**RUN)
        assert asyncio.all_tasks() == {asyncio.current_task()}
        return awaited, blocking

    assert [scores(result) for result in asyncio.run(notebook())] == [scores(baseline)] * 2


def test_stream_yields_records_in_order():
    records = list(streamseg.stream(**RUN))
    assert isinstance(records[0], Header) and records[-1].status == "complete"
    blocks = [(r.start, r.learner) for r in records if isinstance(r, Scored)]
    assert blocks == [(start, learner) for start in (0, 200, 400, 600) for learner in range(3)]


def test_a_paced_source_sends_single_utterances_and_stops_when_closed(tmp_path, no_thread_survives):
    with closing(streamseg.stream(learners="random", speed=1e-3, log=tmp_path / "log")) as records:
        assert next(len(r.utterances) for r in records if isinstance(r, Heard)) == 1
    replayed = streamseg.replay(tmp_path / "log")
    assert (replayed.trailer.status, replayed.utterances) == ("interrupted", 1)


class Counting(Learner):
    heard = 0

    def hear(self, speech):
        type(self).heard += speech.size
        return np.zeros(len(speech.units), bool)


def test_a_slow_consumer_holds_the_learners_back(monkeypatch):
    monkeypatch.setattr(source, "MOST_UNITS", 1)
    monkeypatch.setattr(Counting, "heard", 0)
    with closing(streamseg.stream(learners=Counting)) as records:
        next(record for record in records if isinstance(record, Answered))
        time.sleep(0.2)
        assert 0 < Counting.heard < 20


def test_a_batch_learner_holds_no_one_up(tmp_path):
    others_done = threading.Event()

    class Patient(Learner):
        batch = True

        def hear(self, speech):
            assert speech.size == 730 and others_done.wait(60)
            return np.ones(len(speech.units), bool)

    def watch(records):
        seen.extend(records)
        if any(isinstance(record, Scored) and record.end == 730 for record in records):
            others_done.set()

    seen, log = [], tmp_path / "log"
    run = streamseg.run(**RUN | {"learners": [Patient, "lm"]}, sinks=[watch], log=log)
    assert run.learners[0].entrant.label == "Patient (batch)"
    assert [block.end for block in run.learners[0].blocks] == [200, 400, 600, 730]
    assert run.learners[0].overall.boundary.recall == 1
    assert [record.share for record in seen if isinstance(record, Progress)] == [1.0]
    assert scores(streamseg.replay(log, speed=1e9)) == scores(run)
    assert scores(streamseg.replay(log, verify=True, learners=Patient)) == scores(run)
    part = streamseg.replay(log, start=300, end=500)
    assert part.segmented(0) == run.segmented(0)[300:500]


def test_stopping_the_run_stops_a_batch_learner(no_thread_survives):
    class Endless(Learner):
        batch = True

        def __init__(self, briefing):
            self.report = briefing.report

        def hear(self, speech):
            while True:
                self.report(0.5)
                time.sleep(0.01)

    with closing(streamseg.stream(learners=Endless, limit=10)) as records:
        assert next(record.share for record in records if isinstance(record, Progress)) == 0.5


def test_a_learner_that_raises_is_named_and_the_log_is_kept(tmp_path, no_thread_survives):
    class Fragile(Learner):
        heard = 0

        def hear(self, speech):
            self.heard += speech.size
            if self.heard > 1200:
                raise ZeroDivisionError("ouch")
            return np.zeros(len(speech.units), bool)

    with pytest.raises(LearnerError, match=r"Fragile failed in hear.*ZeroDivisionError: ouch"):
        streamseg.run(learners=["lm", Fragile], log=tmp_path / "log")
    replayed = streamseg.replay(tmp_path / "log")
    assert replayed.trailer.status == "failed" and "Fragile" in replayed.trailer.problem
    assert [block.end for block in replayed.learners[0].blocks][:2] == [500, 1000]


@pytest.mark.parametrize(
    ("operation", "nonsense"),
    [
        ("hear", lambda *_: None),
        ("hear", lambda *_: np.zeros(10**4, bool)),
        ("hear", lambda _, speech: speech.units * 1.5),
        ("hear", lambda *_: [[True], []]),
        ("hear", lambda *_: sys.exit(0)),
        ("snapshot", lambda *_: "words"),
        ("revised", lambda *_: Revision(np.array([99]), np.zeros(1, bool))),
        ("revised", lambda *_: Revision(np.array([0]), np.zeros(999, bool))),
    ],
)
def test_nonsense_is_refused(operation, nonsense):
    with pytest.raises(LearnerError, match=f"Odd failed in {operation}"):
        streamseg.run(learners=type("Odd", (Counting,), {operation: nonsense}), limit=20)


def test_a_learner_cannot_spoil_what_others_hear(baseline):
    class Vandal(Learner):
        def hear(self, speech):
            cuts = np.zeros(len(speech.units), bool)
            for array in speech:
                assert array.base is None  # no view that leads back to the corpus
                array[:] = 0
            return cuts

    assert scores(streamseg.run(**RUN | {"learners": [Vandal, *LEARNERS]}))[1:] == scores(baseline)


def test_held_out_utterances_are_not_heard_and_teach_nothing(baseline):
    plain = streamseg.run(**RUN, holdout=0.1, seed=3)
    often = streamseg.run(**RUN, holdout=0.1, seed=3, test_blocks=True)
    assert plain.utterances == 657
    for once, each_block in zip(plain.learners, often.learners, strict=True):
        assert [test.after for test in each_block.tests] == [200, 400, 600, 657]
        assert (once.overall, once.heldout) == (each_block.overall, each_block.heldout)
        assert once.heldout.first_word.true == 73
        assert once.heldout.word.true + plain.words == baseline.words
    assert streamseg.run(**RUN, holdout=0.1, seed=4).segmented(1) != plain.segmented(1)


def test_holdout_needs_segment():
    with pytest.raises(InputError, match="Counting has no `segment`"):
        streamseg.run(learners=Counting, holdout=0.1)


def test_a_cancelled_run_ends_with_a_trailer():
    async def cancel():
        task = asyncio.create_task(streamseg.arun(learners="lm", speed=1e-3, sinks=[seen.extend]))
        while not any(isinstance(record, Answered) for record in seen):
            await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() and asyncio.all_tasks() == {asyncio.current_task()}

    seen = []
    asyncio.run(cancel())
    assert isinstance(seen[-1], Trailer) and seen[-1].status == "interrupted"


@pytest.mark.parametrize("learner", ["random", "tp:batch=true", "dibs:model=gold"])
def test_what_needs_all_of_a_vast_stream_is_refused(learner):
    language = {"utterances": 10**10, "vocabulary": {}}
    with pytest.raises(InputError, match="10,000,000 utterances"):
        streamseg.run(language=language, learners=learner)


def test_no_output_overwrites_a_joined_corpus(tmp_path):
    (other := tmp_path / "1-lm.txt").write_text("yu si\nD6 k&t\n")
    transforms = [{"kind": "join", "corpus": str(other)}]
    for output in ({"log": other}, {"segmented": tmp_path}):
        with pytest.raises(InputError, match="own input"):
            streamseg.run(learners="lm", transforms=transforms, force=True, **output)
    assert other.read_text() == "yu si\nD6 k&t\n"
    title = streamseg.run(learners="lm", transforms=transforms).header.corpus.title
    assert title.endswith("(partly synthetic, model-written)")
