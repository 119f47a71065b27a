import doctest
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.toys import babble, learner_for, toy_corpus

from streamseg import InputError, Learner, LearnerError
from streamseg.learners import registry
from streamseg.learners.contract import past_of
from streamseg.learners.spec import parameters_of, spec_of
from streamseg.learners.spec_text import SpecText

CORPUS = toy_corpus(babble(12, seed=0)[0])


def test_a_spec_forgives_spaces_and_case():
    spec = spec_of(" LM: Alpha = 0.25 , double_count=TRUE,")
    assert (spec.name, spec.parameters["alpha"], spec.parameters["double_count"]) == (
        "lm",
        0.25,
        True,
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("multicu", "Did you mean 'multicue'"),
        ("lm:halflife=3", "Did you mean 'half_life'"),
        ("lm:alpha", "key=value"),
        ("lm:alpha=0.1,alpha=0.2", "twice"),
        ("lm:alpha=2", "alpha=2 is not allowed"),
        ("lm:alpha=nan", "not allowed"),
        ("lm:half_life=0", "positive"),
        ("lm:half_life=6 parsecs", "such as 6h"),
        ("multicue:cues=PX", "letters P, U, W, S and T"),
        ("multicue:cues=PUS", "needs stress"),
        ("multicue:combine=or", "Choose from"),
        ("absent.py:Mine", "no file absent.py"),
    ],
)
def test_a_wrong_spec_says_why(spec, message):
    with pytest.raises(InputError, match=message):
        learner_for(spec, CORPUS)


def test_the_oracle_closes_once_a_learner_is_built():
    class Late(Learner):
        def __init__(self, briefing):
            self.oracle = briefing.oracle

    learner = spec_of(Late).build(CORPUS, 0)
    assert past_of(learner).oracle == {}
    with pytest.raises(RuntimeError, match="only in a learner's __init__"):
        learner.oracle.gold()


def test_a_file_that_fails_to_load_is_named(tmp_path):
    (tmp_path / "mine.py").write_text("1 / 0")
    with pytest.raises(LearnerError, match=r"mine\.py.*ZeroDivisionError"):
        spec_of(f"{tmp_path}/mine.py:Mine")


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_every_parameter_is_described(name):
    kind = registry.find(name)
    assert [key for key in parameters_of(kind) if key not in kind.__doc__] == []


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_every_learner_has_an_example_of_its_own(name):
    examples = doctest.DocTestParser().get_examples(registry.find(name).__doc__)
    assert any(re.search(f'"{name}[":]', example.source) for example in examples)
    assert any(example.want for example in examples)


AG_FORMS = st.sampled_from([{"sweeps": 2}, {"batch": False}])
VALUES = st.sampled_from(
    ["0", "1", "2", "3", "-1", "0.5", "1e-300", "1e300", "inf", "nan", "true", "none", "1s", "é"]
)


@pytest.mark.parametrize("name", registry.BUILT_IN)
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_parameters_work_or_are_refused(name, data):
    keys = st.sampled_from(list(parameters_of(registry.find(name))))
    chosen = data.draw(st.dictionaries(keys, VALUES, max_size=3))
    quick = {"ideal": {"sweeps": 2}, "dmcmc": {"samples": 9}}.get(name, {})
    if name == "ag":
        quick = {"grammar": "colloc", "chains": 1} | data.draw(AG_FORMS)
    with suppress(InputError):
        learner = learner_for(str(SpecText.of(name, quick | chosen)), CORPUS)
        assert len(learner.hear(CORPUS.content.speech)) == len(CORPUS.content.units)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["", "lm:", "multicue:cues=", "x.py:"]), st.text())
def test_any_text_is_a_spec_or_is_refused(opening, text):
    with suppress(InputError):
        spec = spec_of(opening + text)
        assert spec_of(str(spec.text)) == spec
