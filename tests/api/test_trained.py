"""Learners as values: asked, copied, pickled, and put on another stream."""

import copy
import pickle
import sys
import threading
import time

import numpy as np
import pytest
from support.processes import scores
from support.toys import babble

import streamseg
from streamseg import InputError, Learner, PlainLearner

LINES = babble(400, seed=3)[0]
GOING_ON = ["lm:half_life=2min", "multicue:half_life=70", "puddle", "dps", "dmcmc:samples=20"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("halves")
    for name, lines in {"all": LINES, "first": LINES[:250], "second": LINES[250:]}.items():
        (folder / name).write_text("\n".join(lines))
    return folder


def run(corpus, learners, **settings):
    return streamseg.run(corpus=corpus, learners=learners, format="characters", **settings)


@pytest.fixture(scope="module")
def first(files):
    return run(files / "first", GOING_ON, log=files / "first.log")


def test_going_on_is_one_unbroken_life(files, first):
    unbroken = run(files / "all", GOING_ON)
    trained = [outcome.trained for outcome in first.learners]
    pickled = pickle.loads(pickle.dumps(trained))
    for result in (
        run(files / "second", trained),
        run(files / "second", trained),  # the first time taught only copies
        run(files / "second", pickled),
        run(files / "second", GOING_ON, after=files / "first.log"),
    ):
        for place, outcome in enumerate(result.learners):
            assert result.segmented(place) == unbroken.segmented(place)[250:]
            assert (outcome.entrant.spec, outcome.entrant.heard_before) == (GOING_ON[place], 250)
            assert outcome.entrant.marks == ["pretrained"]
        assert result.learners[-1].revised_utterances == 150


def test_the_oracle_covers_what_comes_after(files, first):
    unbroken = run(files / "all", "dibs:model=gold")
    later = run(files / "second", "dibs:model=gold", after=files / "first.log")
    assert later.segmented() == unbroken.segmented()[250:]


def test_asking_teaches_nothing():
    language = {"words": ["pa bi ku", "ti bu do", "go la tu"], "tokens": 300}
    trained = streamseg.run(language=language, learners="lm").learners[0].trained
    before = pickle.dumps(trained)
    assert trained.cut("pabikugolatu") == trained.cut("pa bi ku go la tu") == ["pabiku", "golatu"]
    assert trained.familiar("pabiku") > trained.familiar("kugola")
    assert pickle.dumps(trained) == before
    with pytest.raises(InputError, match="'x'"):
        trained.cut("pax")


def test_a_pickle_holds_the_learner_alone():
    alone, beside = (
        streamseg.run(learners=learners, limit=limit).learners[0].trained
        for learners, limit in ((["random"], 10), (["random", "lm"], 5000))
    )
    assert abs(len(pickle.dumps(beside)) - len(pickle.dumps(alone))) < 200


def test_units_are_matched_by_symbol(tmp_path):
    (tmp_path / "a").write_text("mu mu\nmu\nzi\nzi mu\n" * 5)
    (tmp_path / "b").write_text("mu zi\n")
    (tmp_path / "c").write_text("ab mu\n")
    trained = run(tmp_path / "a", "lm").learners[0].trained
    with pytest.raises(InputError, match=r"'a', 'b'.*inventory"):
        run(tmp_path / "c", trained)
    told = run(tmp_path / "a", "lm", inventory="a b i m u z").learners[0].trained
    assert run(tmp_path / "b", told).segmented() == ["mu zi"]
    assert run(tmp_path / "c", told).segmented() == ["ab mu"]


def test_a_log_never_passes_a_new_learner_off_as_a_trained_one(files, first, tmp_path):
    trained, log = first.learners[0].trained, tmp_path / "log"
    result = run(files / "second", trained, log=log)
    with pytest.raises(InputError, match="trained before"):
        streamseg.replay(log, verify=True)
    assert scores(streamseg.replay(log, verify=True, learners=trained)) == scores(result)


def test_a_run_after_a_log_verifies_resumes_and_sweeps(files, first):
    log, settings = files / "second.log", {"after": files / "first.log", "block": 50}
    result = run(files / "second", GOING_ON[0], log=log, **settings)
    assert scores(streamseg.replay(log, verify=True)) == scores(result)
    assert streamseg.inspect(log).lexicon(after=20).size > 20
    log.write_bytes(log.read_bytes()[:-900])
    assert scores(streamseg.resume(log)) == scores(result)
    common = {"corpus": files / "second", "format": "characters", "jobs": 1}
    for name, more in (
        ("after", {"learners": GOING_ON[0], **settings}),
        ("trained", {"learners": first.learners[0].trained}),
    ):
        [outcome] = streamseg.sweep(out=files / name, **common, **more).runs()
        assert outcome.overall == result.learners[0].overall


def test_another_revision_replays_but_is_not_run_again(files, first, monkeypatch):
    monkeypatch.setattr(type(first.learners[2].trained), "revision", 99)
    assert scores(streamseg.replay(files / "first.log")) == scores(first)
    with pytest.raises(InputError, match="revision 1 of puddle"):
        streamseg.replay(files / "first.log", verify=True)
    with pytest.raises(InputError, match="revision 99"):
        streamseg.inspect(files / "first.log").lexicon("puddle", after=7)


def test_a_built_in_learner_is_seeded_by_its_name_not_its_class(files, first, monkeypatch):
    kind = type(first.learners[3].trained)
    monkeypatch.setattr(sys.modules[kind.__module__], kind.__name__, type("Renamed", (kind,), {}))
    assert run(files / "first", "dps").segmented() == first.segmented(3)


class Shadowing(PlainLearner):
    def __init__(self, briefing, familiar=2, layers=(1,), choose=None):
        super().__init__(briefing)
        self.familiar, self.layers, self.choose = familiar, layers, choose

    def split(self, utterance):
        return [utterance]


def test_a_learner_may_use_the_name_familiar_itself(files):
    trained = run(files / "first", Shadowing).learners[0].trained
    for each in (trained, copy.deepcopy(trained)):
        assert each.familiar(LINES[0].replace(" ", "")) >= 1 and each.layers == (1,)
    assert run(files / "second", trained).learners[0].entrant.heard_before == 250


def test_parameters_stay_values(files, tmp_path):
    learner = (Shadowing, {"layers": [64, 64], "choose": max})
    result = run(files / "first", learner, log=tmp_path / "log")
    [outcome] = result.learners
    assert (outcome.trained.layers, outcome.trained.choose) == ([64, 64], max)
    assert outcome.entrant.spec == "Shadowing:layers=[64,64],choose=<max>"
    with pytest.raises(InputError, match="Give it again"):
        streamseg.replay(tmp_path / "log", verify=True, learners=Shadowing)
    again = streamseg.replay(tmp_path / "log", verify=True, learners=(Shadowing, {"choose": max}))
    assert again.learners[0].trained.layers == [64, 64]


def test_an_agent_keeps_one_thread():
    seen = []

    class Threaded(Learner):
        def __init__(self, briefing):
            seen.append(threading.current_thread())

        def hear(self, speech):
            seen.append(threading.current_thread())
            return np.ones(len(speech.units), bool)

        segment = hear

    streamseg.run(learners=Threaded, limit=2000, holdout=0.1)
    assert len(seen) > 5 and len(set(seen)) == 1


@pytest.mark.skipif(sys.platform == "darwin", reason="other threads' time is not read on macOS")
def test_cpu_time_includes_the_threads_that_a_learner_starts():
    burnt = []

    def burn():
        while time.thread_time() < 0.1:
            pass
        burnt.append(time.thread_time())

    class Idle(Learner):
        def hear(self, speech):
            time.sleep(0.05)
            return np.ones(len(speech.units), bool)

    class Busy(Idle):
        def hear(self, speech):
            (thread := threading.Thread(target=burn)).start()
            thread.join()
            return super().hear(speech)

    busy, idle = streamseg.run(learners=[Busy, Idle], limit=20).learners
    assert busy.seconds >= 0.95 * sum(burnt) and idle.seconds < 0.25 * sum(burnt)
