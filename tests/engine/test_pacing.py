import numpy as np
import pytest
from support.processes import scores
from support.toys import toy_corpus

import streamseg
from streamseg.durations import parse_block
from streamseg.engine.pacing import FIRST_SLOWER, Pacer, Transport
from streamseg.log.records import Heard, Scored, Trailer

TWELVE = toy_corpus(["a b"] * 12).content.replace(onsets=np.arange(12) * 10.0)
RUN = {"learners": ["lm", "random", "tp:batch=true"], "limit": 250, "holdout": 0.1, "block": 100}


class Stream:
    """Twelve utterances, ten seconds apart, offered to a transport three at a time."""

    def __init__(self, block=5, unpaced=0, **settings):
        self.now, self.sent = 0.0, 0
        self.transport = Transport(**settings, now=lambda: self.now)
        self.transport.begin(parse_block(block), unpaced=unpaced)

    def after(self, *commands):
        """How many have gone once it has to wait."""
        for command in commands:
            self.transport.send(command)
        while self.sent < 12 and (count := self.once()):
            assert count <= 3
        return self.sent

    def once(self):
        count = self.transport.release(self.sent, TWELVE.part(self.sent, self.sent // 3 * 3 + 3))
        self.sent += count
        return count


def test_the_pacer_on_a_fake_clock():
    now = 100.0
    pacer, onsets = Pacer(10, lambda: now), np.array([50.0, 70, 71, 72, 90])
    assert (pacer.delay(50), pacer.due(onsets)) == (0, 1)
    assert pacer.delay(70) == pytest.approx(2)
    now = 102.15  # a little late: what has come due goes together
    assert (pacer.delay(70), pacer.due(onsets[1:])) == (0, 2)
    now = 500.0  # held up: no rush to catch up
    assert (pacer.delay(72), pacer.due(onsets[3:])) == (0, 1)
    assert pacer.delay(90) == pytest.approx(1.8)


@pytest.mark.parametrize(("block", "ends"), [(5, [5, 10]), ("1min", [6, 12]), ("40s", [4, 8])])
def test_a_step_is_an_utterance_or_the_rest_of_a_block(block, ends):
    stream = Stream(block, paused=True)
    assert [stream.after(), stream.after("step"), stream.after("step")] == [0, 1, 2]
    assert [stream.after("block"), stream.after("block")] == ends
    assert Stream(block).after("block", "block") == ends[1]


def test_a_flat_out_stream_pauses_and_goes_on():
    stream = Stream()
    assert [stream.once(), stream.after("pause"), stream.after("pause")] == [3, 3, 12]


def test_a_long_step_can_be_stopped():
    stream = Stream(100)
    stream.transport.send("block")
    assert [stream.once(), stream.after("pause"), stream.transport.paused] == [3, 3, True]


def test_a_paused_stream_waits_at_its_end():
    stream = Stream(100)
    assert stream.after("block") == 12 and not stream.transport.may_end()
    stream.transport.send("step")
    assert stream.transport.may_end()


def test_a_held_stream_ignores_the_clock_and_steps():
    stream = Stream()
    stream.transport.held = True
    assert stream.after("step") == 0 and not stream.transport.may_end()
    stream.transport.held = False
    assert stream.after() == 1


def test_speed_changes_and_a_pause_is_not_made_up_for():
    stream = Stream(speed=10, unpaced=2)
    assert stream.after() == 3
    stream.now += 1
    assert stream.after() == 4
    assert stream.after("faster") == 5
    stream.now += 0.5
    assert stream.after() == 6 == stream.after("pause")
    stream.now += 100
    assert stream.after("pause") == 7


def test_flat_out_is_one_step_above_the_fastest():
    transport, speeds = Transport(), []
    for command in ("faster", "slower", "slower", "faster", "faster"):
        transport.send(command)
        speeds.append(transport.speed)
    assert speeds == [None, FIRST_SLOWER, FIRST_SLOWER / 2, FIRST_SLOWER, None]


def stepped(function, *arguments, **settings):
    """The result and records after two steps, a block and a step, and then going on."""
    transport, records = Transport(paused=True), []
    for command in ("step", "step", "block", "step", "pause"):
        transport.send(command)
    return function(*arguments, transport=transport, sinks=[records.extend], **settings), records


def test_stepping_changes_no_score_live_or_replayed(tmp_path):
    expected = scores(streamseg.run(**RUN, log=tmp_path / "plain"))
    for result, records in (
        stepped(streamseg.run, **RUN, log=tmp_path / "stepped"),
        stepped(streamseg.replay, tmp_path / "plain"),
    ):
        ends = [record.end for record in records if isinstance(record, Heard)]
        assert ends[:2] == [1, 2] and {100, 101} < set(ends) and isinstance(records[-1], Trailer)
        assert scores(result) == expected
    assert scores(streamseg.replay(tmp_path / "stepped", verify=True)) == expected


def test_a_step_brings_the_scores_of_a_block_that_is_finer_than_the_log(tmp_path):
    streamseg.run(learners="lm", limit=250, log=tmp_path / "log")
    result, records = stepped(streamseg.replay, tmp_path / "log", block=50)
    order = [(type(r), r.end) for r in records if isinstance(r, Heard | Scored)]
    assert order.index((Scored, 50)) < order.index((Heard, 51))
    assert scores(result) == scores(streamseg.replay(tmp_path / "log", block=50))
