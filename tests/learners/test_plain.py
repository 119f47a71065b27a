import os
import re
import runpy
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support.peer_subjects import spelt, written

import streamseg
from streamseg import LearnerError, PlainLearner
from streamseg.corpus.speech import Inventory
from streamseg.learners import plain
from streamseg.learners.conformance import subject_for
from streamseg.learners.contract import Briefing

PAGE = (Path(__file__).parents[2] / "docs" / "writing-a-learner.md").read_text(encoding="utf-8")
EXAMPLE, USE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "greedy.py").write_text(EXAMPLE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("greedy", None)


def test_the_example_is_short_and_does_what_it_says(folder):
    assert len(EXAMPLE.splitlines()) <= 20
    subject = written("greedy.py:Greedy", "ab", "abcd", "ab", "abcd", "ababe")
    learner = subject.make()
    answers = spelt(subject, subject.speech, learner.hear(subject.speech))
    assert answers == ["ab", "abcd", "ab", "ab cd", "ab ab e"]
    assert learner.snapshot(1).words == [("ab", 5.0)]
    assert learner.snapshot(1).lexicon_size == 4


def test_the_three_ways_of_naming_it_agree(folder):
    [entry_points] = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    [(group, names)] = tomllib.loads(entry_points)["project"]["entry-points"].items()
    installed = folder / "greedy-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: greedy\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\ngreedy = {names['greedy']}\n")
    (folder / "use.py").write_text(USE)
    default, as_class, _ = runpy.run_path("use.py")["result"].learners
    named = streamseg.run(learners=["greedy.py:Greedy:enough=3", "greedy:enough=3"], limit=1000)
    assert as_class.overall == named.learners[0].overall == named.learners[1].overall
    assert default.overall != as_class.overall


def test_the_command_line_example(folder):
    [command] = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    done = subprocess.run(
        [sys.executable, "-m", *command.split(), "--limit", "200", "--segmented", "out"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(streamseg.__file__).parents[1])},
    )
    assert done.returncode == 0, done.stderr
    assert len((folder / "out" / "1-Greedy.txt").read_text("utf-8").splitlines()) == 200


def answering(answer):
    class Fixed(PlainLearner):
        def split(self, utterance):
            return answer

    speech = written("lm", "abc").speech
    learner = Fixed(Briefing(Inventory(("tʃ", "a", "t")), None, None, None))
    return learner.hear(speech).tolist(), list(learner.lexicon)


@pytest.mark.parametrize(
    "answer",
    [[("tʃ", "a"), ("t",)], [["tʃ", "a"], ["t"]], ["tʃa", "t"], iter([("tʃ", "a"), "t"])],
)
def test_words_may_be_sequences_or_strings(answer):
    assert answering(answer) == ([False, True, True], [("tʃ", "a"), ("t",)])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "not a list of words"),
        ("tʃa t", "not a list of words"),
        ([2], "2 is not a word"),
        ([], "leaves out"),
        (["tʃa"], r"leaves out \('t',\)"),
        (["tʃa", "", "t"], "empty"),
        (["t", "ʃat"], "'t' is not what comes after 0"),
        ([("tʃ",), ("t", "a")], "not what comes after 1"),
        (["tʃat", "t"], "not what comes after 3"),
    ],
)
def test_a_nonsense_answer_is_explained(answer, cause):
    with pytest.raises(LearnerError, match=cause):
        answering(answer)


def test_a_forgotten_briefing_is_explained():
    class Forgetful(PlainLearner):
        def __init__(self, size=2):
            self.size = size

    with pytest.raises(LearnerError, match=r"call super\(\).__init__\(briefing\)"):
        streamseg.run(learners=Forgetful, limit=10)


def test_being_tested_leaves_draws_and_memory_alone():
    class Restless(PlainLearner):
        def split(self, utterance):
            self.lexicon[utterance] += 1
            place = (self.rng.integers(9) + len(self.lexicon)) % len(utterance)
            return filter(None, (utterance[:place], utterance[place:]))

    streamseg.check_learner(Restless)


def test_a_set_may_stand_for_the_lexicon():
    class Whole(PlainLearner):
        def __init__(self, briefing):
            super().__init__(briefing)
            self.lexicon = set()

        def split(self, utterance):
            return [utterance]

    subject = subject_for(Whole)
    learner = subject.make()
    learner.hear(subject.speech.part(0, 1))
    word = subject.about.inventory.spell(subject.speech.part(0, 1).units)
    assert learner.snapshot(5).words == [(word, 1.0)]


class Unsplit(PlainLearner):
    def split(self, utterance):
        return [utterance]


def unsplit(*lines, kind=Unsplit, **settings):
    subject = written("lm", *lines)
    learner = kind(Briefing(subject.about.inventory, None, None, None))
    learner.configure(**settings)
    return learner, subject.speech._replace(onsets=30.0 * np.arange(len(lines)))


@pytest.mark.parametrize("half_life", ["2", "1m"])
def test_familiarity_is_the_strength_that_the_half_life_has_left(half_life):
    learner, speech = unsplit("a", "b", "c", "b", "d", "e", half_life=half_life, floor=0.3)
    for one in speech.part(0, 5).batches(1):
        learner.hear(one)
    b = 0.5**1.5 + 0.5**0.5
    assert learner.familiarity(speech) == pytest.approx([0, b, 0.5, b, 1, 0])
    assert learner.snapshot(1).lexicon_size == 3


def test_fading_and_familiarity_may_be_its_own():
    class Own(Unsplit):
        left = 1.0

        def fade(self, factor, floor):
            self.left *= factor

        def familiarity_of(self, word):
            return self.left * len(word)

    learner, speech = unsplit("a", "ab", "abc", kind=Own, half_life="1")
    learner.hear(speech)
    assert learner.familiarity(speech) == pytest.approx([0.25, 0.5, 0.75])


def test_a_set_cannot_fade():
    learner, _ = unsplit("a")
    learner.lexicon = set()
    with pytest.raises(streamseg.InputError, match="half_life needs a lexicon"):
        learner.configure("5")


@pytest.mark.parametrize("key", [tuple, "".join])
def test_snapshots_of_a_large_lexicon_are_right_without_looking_at_every_word(monkeypatch, key):
    class Watched(dict):
        looks = 0

        def __getitem__(self, word):
            self.looks += 1
            return super().__getitem__(word)

    class Counting(Unsplit):
        def learn(self, words):
            self.lexicon[key(words[0])] = self.lexicon.get(key(words[0]), 0) + 1

    monkeypatch.setattr(plain, "SMALL_LEXICON", 100)
    ranks = np.random.default_rng(0).zipf(1.03, 30_000) % 10**8
    learner, speech = unsplit(*map(str, ranks), kind=Counting)
    learner.lexicon, said = Watched(), Counter()
    for batch, lines in zip(speech.batches(100), ranks.reshape(-1, 100), strict=True):
        learner.hear(batch)
        said.update(map(str, lines))
        words = learner.snapshot(5).words
        assert all(said[word] == count for word, count in words)
        assert [count for _, count in words] == sorted(said.values())[:-6:-1]
    assert learner.lexicon.looks < 20 * speech.size < 300 * len(said) / 10
