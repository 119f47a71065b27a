"""A learner's last word on earlier utterances is scored on every kind of stream."""

import io
import sys

import pytest

import streamseg
from streamseg.engine import recorder
from streamseg.stimuli import derived, languages

LEARNERS = ["dmcmc:samples=20", "dmcmc:samples=20,window=25", "rehearsal"]
WORDS = ["tibudo", "pabiku", "gola", "da"]


def revisions(result):
    found = [(each.revised, each.revised_utterances) for each in result.learners]
    assert all(counts.word.true >= utterances > 0 for counts, utterances in found)
    return found


def test_a_pipe_is_scored_as_the_same_file_is(tmp_path, monkeypatch):
    text = "".join(f"{WORDS[n % 4]} {WORDS[n * n % 3]}\n" for n in range(90))
    (file := tmp_path / "speech.txt").write_text(text, "utf-8")
    settings = {"learners": LEARNERS, "alphabet": "br", "inventory": "tibudopakgl", "block": 20}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    monkeypatch.setattr(recorder, "PIECE_UTTERANCES", 30)
    piped = streamseg.run(corpus="-", log=tmp_path / "log", **settings)
    assert revisions(piped) == revisions(streamseg.run(corpus=file, **settings))
    assert revisions(piped) == revisions(streamseg.replay(tmp_path / "log"))
    assert [each.revised_utterances for each in piped.learners[:2]] == [90, 25]


@pytest.mark.parametrize("pauses", [{"words_per_utterance": 3}, {"pauses": False, "window": 20}])
def test_a_generated_stream_is_scored_as_a_held_one_is(monkeypatch, pauses):
    language = {"vocabulary": {"size": 10}, "utterances": 90} | pauses
    settings = {"learners": LEARNERS, "language": language}
    expected = revisions(streamseg.run(**settings))
    for module in (derived, languages):
        monkeypatch.setattr(module, "SMALL_UNITS", 0)
    assert revisions(streamseg.run(**settings)) == expected
