import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import streamseg
from streamseg import InputError
from streamseg.cli import run as command
from streamseg.corpus import catalogue
from streamseg.corpus.settings import CorpusSettings
from streamseg.experiments.inputs import Inputs, read_input
from streamseg.experiments.plans import make_plan
from streamseg.experiments.scenario import Scenario, load_scenario, shipped_scenarios
from streamseg.stimuli.languages import Language
from streamseg.stimuli.timeline import Timing
from streamseg.stimuli.vocabularies import Vocabulary

DOCS = Path(__file__).parents[2] / "docs"
TOPICS = ["scenarios", "timeline", "transforms", "artificial", "probes"]
PAGE = "".join((DOCS / f"{topic}.md").read_text(encoding="utf-8") for topic in TOPICS)
# tests/test_docs.py runs those that the reader is told to save.
EXAMPLES = re.findall(r"(?<!`:\n\n)```toml\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_documented_examples_run(example, tmp_path, request):
    path = tmp_path / "example.toml"
    path.write_text(example, encoding="utf-8")
    if any(corpus.source != "nursery" for corpus in load_scenario(path).corpora):
        request.getfixturevalue("data")
    result = streamseg.run(path)
    assert result.complete and all(each.overall.word.true for each in result.learners)


def test_every_setting_is_documented():
    for table in (Scenario, Timing, Language, Vocabulary):
        for name in table.__struct_fields__:
            assert re.search(rf"`\[*{name}\]*`", PAGE), name


@pytest.mark.parametrize("name", shipped_scenarios())
def test_shipped_scenarios_survive_a_log_header(name):
    scenario = load_scenario(name)
    assert load_scenario(json.loads(json.dumps(scenario.as_dict()))) == scenario
    assert scenario.description and f"`{name}`" in PAGE
    assert all(catalogue.find(corpus.source) for corpus in scenario.corpora)


def test_decay_speeds_recovery_from_a_change_of_language():
    learners = ["lm", "lm:half_life=500"]
    lasting, decaying = streamseg.run("language-change", learners=learners).learners
    before, after = (
        [sum(b.counts.word.f for b in each.blocks[span]) / 4 for each in (lasting, decaying)]
        for span in (slice(36, 40), slice(42, 46))
    )
    assert abs(before[0] - before[1]) < 0.05 and after[1] > after[0] + 0.1


def test_a_scenario_can_say_all_that_flags_can():
    not_settings = {"scenario", "force", "as_json", "paused"}
    flags = {option.name for option in command.run.params} - not_settings
    tables = (Scenario, CorpusSettings, Timing)
    assert flags <= {name for table in tables for name in table.__struct_fields__}
    assert flags >= set(Timing.__struct_fields__)


def test_flags_override_a_scenario():
    def ran(*flags):
        words = ["saffran1996", "--learner", "tp", "--json", *flags]
        return json.loads(CliRunner().invoke(command.run, words).stdout)["corpus"]

    usual, slow = ran(), ran("--rate", "0.45", "--start-age", "8")
    assert slow["time"] == pytest.approx(10 * usual["time"])
    assert slow["age_days"][0] == pytest.approx(8 * 365.25 / 12)
    assert (usual["units"], ran("--unit", "phone")["units"]) == (540, 1080)


def test_a_corpus_and_a_language_replace_each_other():
    scenario = load_scenario("lifelong", corpus="br", unit="syllable", pause=1)
    assert scenario.language is None and scenario.corpora == [scenario.corpus]
    assert (scenario.corpus.unit, scenario.timing.pause) == ("syllable", 1)
    assert scenario.timing.waking_hours == 12
    assert load_scenario(scenario, language={"words": ["a"], "tokens": 1}).corpora == []


def test_paths_start_at_the_file_however_it_was_saved(tmp_path):
    path = tmp_path / "windows.toml"
    text = '\ufeffcorpus = "a.txt"\r\n\r\n[[transforms]]\r\nkind = "join"\r\ncorpus = "b.txt"\r\n'
    path.write_bytes(text.encode())
    sources = [corpus.source for corpus in load_scenario(path).corpora]
    assert sources == [str(tmp_path / "a.txt"), str(tmp_path / "b.txt")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('transforms = ["shufle"]', "Did you mean 'shuffle'"),
        ("transforms = [{times = 2}]", "needs a kind"),
        ('transforms = ["repeat"]', "times"),
        ('transforms = [{kind = "noise", dorp = 0.1}]', "Did you mean 'drop'"),
        ('transforms = [{kind = "noise", drop = nan}]', r"transforms\[0\].drop"),
        ('transforms = [{kind = "noise", drop = 0.6, substitute = 0.6}]', "more than 1"),
        ('transforms = ["join"]', "either a corpus or a language"),
        ('corpus = "-"\ntransforms = [{kind = "join", corpus = "-"}]', "only once"),
        ('corpus = "nursery"\nlanguage = {words = ["a"], tokens = 1}', "either a corpus or"),
        ('corpus.child = "Ada"\nlanguage = {words = ["a"], tokens = 1}', "child does not apply"),
        ("[language.vocabulary]\nsise = 5", "Did you mean 'size'"),
        ("rate = 5", r"belongs under \[timing\]"),
        ("[timing]\nseed = 5", "above the first table"),
        ("# nothing", "is empty"),
        ("holdout = nan", "holdout"),
        ("speed = inf", "speed"),
        ("seed = 2027-01-02", "seed"),
        ('[[probes]]\nat = "soon"\ngroups.a = ["a"]', "at=soon"),
        ('[[probes]]\nat = "inf"\ngroups.a = ["a"]', "at=inf"),
        ("[[probes]]\ngroups.a = []", r"probes\[0\].groups"),
    ],
)
def test_wrong_scenarios_name_the_file_and_the_cause(text, message, tmp_path):
    (path := tmp_path / "wrong.toml").write_text(text)
    with pytest.raises(InputError, match=f"(?s)wrong.toml: .*{message}"):
        load_scenario(path)


VALID = [
    """
    holdout = 0.1
    limit = 200
    block = "1m"
    transforms = [
        "shuffle",
        {kind = "repeat", times = 2},
        {kind = "noise", substitute = 0.1, drop = 0.1, insert = 0.1},
        {kind = "mix", share = 0.3, turn = 2, language = {words = ["pa", "o"], tokens = 40}},
        {kind = "limit", utterances = 30},
    ]
    timing = {rate = 5, pause = 1, waking_hours = 8, start_age = "1;2", marks = true}
    probes = [{at = [0, "1m", "end"], groups = {a = ["pa bi"]}}]
    [language]
    words = ["ˈpa bi", "ku"]
    frequencies = [1, 1]
    tokens = 60
    repeats = false
    pauses = false
    window = [2, 5]
    unit = "phone"
    vowels = "a i u"
    """,
    """
    limit = 100
    seed = 1
    learners = ["lm", {name = "lm", alpha = 0.2}]
    [language]
    name = "x"
    utterances = 50
    words_per_utterance = [1, 3]
    [language.vocabulary]
    size = 20
    zipf = 1.2
    new_word_every = 5
    new_share = 0.5
    consonants = "p t k s"
    vowels = "a i"
    shapes = ["CV", "CVC"]
    stress = "first"
    """,
]
EDGES = [0, 1, 2, -1, 10_000, 2**53, 2**63, 1e-320, 0.999999, "", " ", "syllable", "1e400s", "ˈ"]
ATOMS = st.sampled_from(EDGES) | st.booleans() | st.floats() | st.text(max_size=5) | st.dates()
VALUES = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["kind", "name", "source", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)
FUZZ = settings(
    max_examples=400, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def first_chunk(source):
    scenario = load_scenario(source)
    inputs = Inputs(()) if not scenario.corpora else read_input(load_scenario())
    if len(scenario.corpora) <= 1:
        chunk = next(make_plan(scenario, inputs).corpus.chunks())
        assert chunk.lengths.min() > 0 and chunk.onsets.min() >= 0


@FUZZ
@given(st.sampled_from(VALID), st.data())
def test_any_settings_give_a_stream_or_an_input_error(text, data):
    scenario = tomllib.loads(text)
    for _ in range(data.draw(st.integers(1, 2))):
        holder, key = data.draw(st.sampled_from(list(places(scenario))))
        if data.draw(st.integers(0, 5)):
            holder[key] = data.draw(ATOMS | VALUES)
        else:
            del holder[key]
    with suppress(InputError):
        first_chunk(scenario)


@FUZZ
@given(st.sampled_from(VALID), st.integers(0, 600), st.integers(0, 9), st.binary(max_size=4))
def test_any_file_gives_a_scenario_or_an_input_error(tmp_path, text, place, removed, added):
    path = tmp_path / "fuzzed.toml"
    path.write_bytes(text.encode()[:place] + added + text.encode()[place + removed :])
    with suppress(InputError):
        assert isinstance(load_scenario(path), Scenario)


@pytest.mark.parametrize("text", VALID, ids=["listed", "generated"])
def test_the_fuzzing_starts_from_valid_scenarios(text):
    first_chunk(tomllib.loads(text))
