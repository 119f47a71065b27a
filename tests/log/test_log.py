"""Writing, reading, cutting, damaging and resuming logs."""

import zlib
from contextlib import closing, suppress

import msgpack
import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.processes import scores
from support.toys import babble

import streamseg
from streamseg import InputError, StreamsegError
from streamseg.learners.random import Random
from streamseg.log.encoding import FRAME, OPENING, UINT32, checksum, encode
from streamseg.log.reader import Log
from streamseg.log.records import Answered
from streamseg.log.writer import LogWriter
from streamseg.views.terminal.dashboard.board import Board
from streamseg.views.terminal.tables import summary_parts

LEARNERS = ["random", "lm:half_life=50", "multicue"]


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "run.msgpack"
    return path, streamseg.run(learners=LEARNERS, limit=500, block=100, holdout=0.1, log=path)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "tiny.msgpack"
    return path, streamseg.run(learners="lm", limit=6, block=3, log=path)


def frames(path):
    """A log as any msgpack reader sees it: where each record ends, and the record."""
    unpacker = msgpack.Unpacker()
    unpacker.feed(path.read_bytes())
    return [(unpacker.tell(), record) for _, _, record in unpacker]


def framed(record):
    payload = msgpack.packb(record)
    return FRAME.pack(OPENING, len(payload), UINT32, checksum(payload)) + payload


def test_a_plain_msgpack_reader_can_walk_and_check_it(logged):
    with logged[0].open("rb") as file:
        triples = list(msgpack.Unpacker(file))
    for length, crc, record in triples:
        assert zlib.crc32(length.to_bytes(4) + msgpack.packb(record)) == crc
    header, trailer = triples[0][2], triples[-1][2]
    assert (header["type"], header["format"], header["seed"]) == ("header", 1, 0)
    assert header["scenario"]["learners"] == LEARNERS and len(header["corpus"]["sha256"]) == 64
    assert trailer == {"type": "trailer", "status": "complete"}


@pytest.mark.parametrize("options", [{}, {"speed": 1e5}, {"verify": True}, {"block": 100}])
def test_replay_gives_what_the_run_gave(logged, options):
    path, run = logged
    replayed = streamseg.replay(path, **options)
    assert replayed.as_dict() == run.as_dict()
    assert replayed.segmented(2) == run.segmented(2)


@pytest.mark.parametrize("block", [70, "3m"])
def test_scoring_again_matches_a_run_with_that_block(logged, block):
    fresh = streamseg.run(learners=LEARNERS, limit=500, block=block, holdout=0.1)
    assert scores(streamseg.replay(logged[0], block=block)) == scores(fresh)


@pytest.mark.parametrize(("start", "end"), [(100, 300), (0, 1), (137, 412), (449, None)])
def test_a_range(logged, start, end):
    path, run = logged
    part = streamseg.replay(path, start=start, end=end)
    blocks = part.learners[1].blocks
    assert part.segmented(1) == run.segmented(1)[start:end]
    assert (blocks[0].start, blocks[-1].end) == (start, end or 450)
    if start == 100:
        assert [b.counts for b in blocks] == [b.counts for b in run.learners[1].blocks[1:3]]


def test_a_range_past_the_end_is_refused(logged):
    with pytest.raises(InputError, match="ends after 450"):
        streamseg.replay(logged[0], start=450)


def test_a_new_learner_on_the_logged_stream(logged):
    together = streamseg.run(learners=[*LEARNERS, "lm"], limit=500, block=100, holdout=0.1)
    for speed in (None, 1e6):
        assert scores(streamseg.replay(logged[0], learners="lm", speed=speed)) == scores(together)


def test_verify_names_the_first_difference(logged, tmp_path):
    def tampered(record):
        if isinstance(record, Answered) and record.learner == 1:
            for place in {205, 320} & set(range(record.start, record.end)):
                record.cuts[record.utterances.offsets[place - record.start]] ^= True
        return record

    path = tmp_path / "log"
    path.write_bytes(b"".join(encode(tampered(record)) for record in Log(logged[0]).records()))
    with pytest.raises(StreamsegError, match="lm:half_life=50, first differs at utterance 205"):
        streamseg.replay(path, verify=True)


def test_a_log_never_loads_the_learner_that_it_names(tmp_path):
    code, log = tmp_path / "mine.py", tmp_path / "log"
    code.write_text(
        "import pathlib, streamseg\n"
        "pathlib.Path(__file__).with_name('ran').touch()\n"
        "class Mine(streamseg.Learner):\n"
        "    def __init__(self, briefing, unit=0): self.unit = unit\n"
        "    def hear(self, speech): return speech.units == self.unit\n"
    )
    streamseg.run(learners=f"{code}:Mine:unit=3", limit=50, log=log)
    log.write_bytes(log.read_bytes()[:-1])
    (tmp_path / "ran").unlink()
    assert streamseg.replay(log).utterances == 50
    for attempt in (lambda: streamseg.replay(log, verify=True), lambda: streamseg.resume(log)):
        with pytest.raises(InputError, match="name it again"):
            attempt()
    assert not (tmp_path / "ran").exists()
    assert streamseg.replay(log, verify=True, learners=f"{code}:Mine").utterances == 50
    assert streamseg.resume(log, learners=f"{code}:Mine").complete


def test_cut_at_any_byte_it_replays_to_its_last_whole_record(tiny, tmp_path):
    (path, run), cut = tiny, tmp_path / "cut"
    whole, records = path.read_bytes(), frames(path)
    for size in range(len(whole)):
        cut.write_bytes(whole[:size])
        if size < records[0][0]:
            with pytest.raises(InputError, match="incomplete"):
                streamseg.replay(cut)
            continue
        ends = [r["end"] for at, r in records if at <= size and r["type"] == "answered"]
        replayed, answered = streamseg.replay(cut), max(ends, default=0)
        assert not replayed.complete
        assert replayed.segmented() == run.segmented()[:answered]
        assert replayed.learners[0].overall.first_word.true == answered


def test_any_flipped_bit_is_reported(tiny, tmp_path):
    whole, damaged = tiny[0].read_bytes(), tmp_path / "damaged"
    frame_starts = [0, *(end for end, _ in frames(tiny[0])[:-1])]
    in_frames = {start + i for start in frame_starts for i in range(FRAME.size)}
    for place in range(len(whole)):
        for bit in range(8) if place in in_frames else [place % 8]:
            flipped = bytearray(whole)
            flipped[place] ^= 1 << bit
            damaged.write_bytes(flipped)
            with pytest.raises(InputError, match=r"is damaged"):
                streamseg.replay(damaged)


def test_what_precedes_damage_can_be_replayed(logged, tmp_path):
    whole, path = logged[0].read_bytes(), tmp_path / "log"
    path.write_bytes(whole[:-3000] + bytes(3000))
    assert streamseg.replay(path, end=200).segmented(1) == logged[1].segmented(1)[:200]


def test_a_later_format_is_refused(tiny, tmp_path):
    (tmp_path / "log").write_bytes(framed(frames(tiny[0])[0][1] | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        streamseg.replay(tmp_path / "log")


ODD = [None, -1, 0, 1, 7, 2**31, 2**63 - 1, 2**64 - 1, True, [], {}, "", "lm", "bits", "i8"]
VALUES = st.sampled_from(ODD) | st.floats() | st.binary(max_size=8)


def mutate(data, value):
    """Replace one part of a record, however deep."""
    if isinstance(value, bytes) and value:
        place = data.draw(st.integers(0, len(value) - 1))
        return value[:place] + data.draw(st.binary(min_size=1, max_size=1)) + value[place + 1 :]
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 9)):
        keys = list(value if isinstance(value, dict) else range(len(value)))
        key = data.draw(st.sampled_from(keys))
        value[key] = mutate(data, value[key])
        return value
    return data.draw(VALUES)


@settings(
    max_examples=1000,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(data=st.data())
def test_any_content_with_good_checksums_is_shown_or_refused(tiny, tmp_path, data):
    records = [record for _, record in frames(tiny[0])]
    place = data.draw(st.integers(0, len(records) - 1))
    copies = data.draw(st.sampled_from([1, 1, 1, 0, 2]))
    records[place : place + 1] = [mutate(data, records[place])] * copies
    (path := tmp_path / "log").write_bytes(b"".join(map(framed, records)))
    options = data.draw(st.sampled_from([{}, {"block": 2}, {"start": 4}, {"verify": True}]))
    with suppress(StreamsegError):
        board = Board(Log(path).header)
        result = streamseg.replay(path, sinks=[board], **options)
        assert len(board.draw(80, 24)) <= 24 and list(summary_parts(result, wide=True))
        assert msgspec.json.encode(result.as_dict(), enc_hook=repr)


def test_an_existing_log_is_kept_unless_forced(tmp_path):
    (path := tmp_path / "log").write_text("precious")
    with pytest.raises(InputError, match="--force"):
        streamseg.run(learners="lm", limit=5, log=path)
    with pytest.raises(InputError, match="unknown learner"):
        streamseg.run(learners="nope", limit=5, log=path, force=True)
    assert path.read_text() == "precious"
    streamseg.run(learners="lm", limit=5, log=path, force=True)
    assert streamseg.replay(path).complete


def test_a_log_that_is_being_written_is_safe_even_from_force(tmp_path):
    path = tmp_path / "log"
    with closing(LogWriter(path)), pytest.raises(InputError, match="another run"):
        streamseg.run(learners="lm", limit=5, log=path, force=True)


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "corpus.txt").write_text("\n".join(babble(330, seed=5)[0]))
    return path


@pytest.mark.parametrize("block", [100, "4m"])
def test_resuming_from_any_record_ends_as_an_unbroken_run(tmp_path, corpus, block):
    path, cut = tmp_path / "log", tmp_path / "cut"
    run = streamseg.run(corpus=corpus, learners=LEARNERS, block=block, holdout=0.1, log=path)
    for end, _ in frames(path)[:-1]:
        cut.write_bytes(path.read_bytes()[: end + end % 13])
        assert scores(streamseg.resume(cut)) == scores(run)
        again = streamseg.replay(cut)
        assert again.complete and scores(again) == scores(run)
        assert [again.segmented(i) for i in range(3)] == [run.segmented(i) for i in range(3)]


def test_resume_leaves_the_log_alone_if_anything_has_changed(tmp_path, corpus, monkeypatch):
    path = tmp_path / "log"
    streamseg.run(corpus=corpus, learners="random", block=100, log=path)
    path.write_bytes(before := path.read_bytes()[:-50])
    with monkeypatch.context() as patch:
        patch.setattr(Random, "hear", lambda _, speech: np.ones_like(speech.units, bool))
        with pytest.raises(InputError, match="no longer answer"):
            streamseg.resume(path)
    corpus.write_text(corpus.read_text().replace(" ", "", 1))
    with pytest.raises(InputError, match="has changed"):
        streamseg.resume(path)
    assert path.read_bytes() == before
