"""Speech that is never heard changes nothing."""

import pickle
import random

import pytest
from support.streams import same

from streamseg.corpus.utterances import concatenate
from streamseg.errors import InputError
from streamseg.experiments.inputs import prepare_input, read_input
from streamseg.experiments.scenario import load_scenario

READINGS = [
    {},
    {"unit": "syllable"},
    {"unit": "syllable", "syllabify": "word"},
]


def made_up(rng, size):
    """Lines in which new phones, onsets and stress marks keep turning up."""
    phones = [*"aəp", *rng.sample([*"tksrlmniu", "ˈa", "ˌi", "ˈu"], 12)]
    return [
        " ".join(
            " ".join([*rng.choices(phones[: 3 + line], k=rng.randint(0, 5)), "ə", ";eword"])
            for _ in range(rng.randint(1, 3))
        )
        for line in range(size)
    ]


def saved(path, lines):
    path.write_text("\n".join(lines), "utf-8")
    return str(path)


def stream(**settings):
    scenario = load_scenario(**settings)
    corpus = prepare_input(scenario, pickle.loads(pickle.dumps(read_input(scenario))))[0]
    return corpus.about, concatenate(list(corpus.chunks()))


def baselines(about):
    return {note for note in about.notes if "baseline" in note}


@pytest.mark.parametrize("seed", range(12))
def test_a_limit_gives_what_the_head_of_the_file_gives(tmp_path, seed):
    rng = random.Random(seed)
    lines, limit, reading = made_up(rng, 16), rng.randint(1, 9), READINGS[seed % 3]
    reading = reading | {"transforms": [{"kind": "noise", "substitute": 0.2}] * (seed % 2)}
    about, heard = stream(corpus=saved(tmp_path / "all", lines), limit=limit, **reading)
    expected, head = stream(corpus=saved(tmp_path / "head", lines[:limit]), **reading)
    assert (about.inventory, about.notes) == (expected.inventory, expected.notes)
    assert same(heard, head)


@pytest.mark.parametrize("seed", range(40))
def test_any_transforms_give_the_same_whatever_the_unheard_lines_say(tmp_path, seed):
    rng = random.Random(seed)
    texts = {"one": made_up(rng, 14), "two": made_up(rng, 9)}
    paths = {name: saved(tmp_path / name, lines) for name, lines in texts.items()}

    def simple():
        steps = [{"kind": "limit", "utterances": rng.randint(4, 20)}, {"kind": "shuffle"}]
        steps += [{"kind": "repeat", "times": 2}, {"kind": "noise", "insert": 0.2}]
        return rng.sample(steps, rng.randint(0, 2))

    merge = rng.choice([{"kind": "join"}, {"kind": "mix"}, {"kind": "mix", "share": 0.3}])
    merge |= {"corpus": paths["two"], "transforms": simple()}
    settings = {"corpus": paths["one"], "transforms": [*simple(), merge, *simple()], "seed": seed}
    settings |= {"limit": rng.randint(1, 20), **READINGS[seed % 3]}
    about, heard = stream(**settings)
    places = {(about.files[f], n) for f, n in zip(heard.files, heard.lines.tolist(), strict=True)}
    for name, lines in texts.items():
        other = "ʒ v ˈo ;eword f o z z ;eword"
        kept = [line if (paths[name], n) in places else other for n, line in enumerate(lines, 1)]
        saved(tmp_path / name, kept)
    again, heard_again = stream(**settings)
    assert (again.inventory, again.notes) == (about.inventory, about.notes)
    if "noise" not in str(settings):
        assert same(heard, heard_again)
        assert set(heard.units) == set(range(len(about.inventory.symbols)))


def test_filters_and_unused_entries_change_nothing(tmp_path):
    rows = ["gloss,role,age", "a tea,Mother,5", "stay,Target_Child,5", "stew,Mother,30"]
    entries = ["A  AH0 S", "TEA  T IY1", "STAY  S T EY1", "STEW  S T UW1", "STY  S T AY1"]
    (about, heard), (expected, alone) = (
        stream(
            corpus=saved(tmp_path / "rows.csv", rows[:size]),
            pronunciations=saved(tmp_path / "words", entries[: size + size // 4]),
            unit="syllable",
            max_age="12mo",
        )
        for size in (4, 2)
    )
    assert about.inventory == expected.inventory and about.inventory.symbols == ("AHST", "IY")
    assert same(heard, alone) and baselines(about) == baselines(expected) != set()


def test_unheard_time_marks_do_not_move_the_clock(tmp_path):
    lines = ["@Begin", "@Participants:\tCHI Target_Child, MOT Mother", "*MOT:\tup . \x150_9\x15"]
    lines += ["*MOT:\tno .", "*MOT:\tgo . \x1590000_90009\x15"]
    assert stream(corpus=saved(tmp_path / "a.cha", lines), limit=2)[1].onsets.tolist() == [0, 2.2]


@pytest.mark.parametrize(
    ("settings", "symbols"),
    [
        ({"inventory": "a p t z"}, "a p t z"),
        ({"inventory": "a p t z", "unit": "syllable"}, "pa"),
        ({"inventory": "pa ta zo", "unit": "syllable"}, "pa ta zo"),
    ],
)
def test_a_declared_inventory_stays(tmp_path, settings, symbols):
    corpus = saved(tmp_path / "text", ["papa", "ta pa"])
    about, heard = stream(corpus=corpus, format="characters", vowels="a", limit=1, **settings)
    assert about.inventory.symbols == tuple(symbols.split())
    assert about.inventory.spell(heard.units) == "papa"


@pytest.mark.parametrize(("unit", "names"), [("phone", "a b i o p"), ("syllable", "bi bo pa")])
def test_a_language_declares_units_that_it_never_says(unit, names):
    language = {"words": ["pa bi"], "tokens": 1, "unit": unit}
    about, heard = stream(language=language | {"inventory": names})
    assert about.inventory.symbols == tuple(names.split())
    assert about.inventory.spell(heard.units) == "pabi" and about.inventory.vowels[-2]
    with pytest.raises(InputError, match=r"not in the inventory: 'pa?'"):
        stream(language=language | {"inventory": names.rpartition(" ")[0]})


def test_a_merge_says_what_the_streams_share(tmp_path):
    corpus = saved(tmp_path / "text", ["B.AA1 P.IY0"])
    for words, note in ((["pa bi"], "share NO phones"), (["P a"], "share 1 phones, of 4")):
        join = {"kind": "join", "language": {"words": words, "tokens": 2}}
        assert note in " ".join(stream(corpus=corpus, transforms=[join])[0].notes)


def test_syllables_from_gold_words_are_marked(tmp_path):
    def marks(**settings):
        return stream(unit="syllable", **settings)[0].marks

    plain, marked = saved(tmp_path / "a", ["kIti D6"]), saved(tmp_path / "b", ["kI/ti D6"])
    assert marks(corpus=plain) == []
    assert marks(corpus=plain, syllabify="word") == marks(corpus=marked) == ["gold syllables"]
    assert marks(corpus=plain, transforms=[{"kind": "mix", "corpus": marked}])
    assert not marks(language={"words": ["pa bi", "tup ki"], "tokens": 9})
    assert marks(language={"words": ["pa bip", "u ki"], "tokens": 9})


def test_a_training_limit_alone_is_a_limit(tmp_path):
    source = saved(tmp_path / "all", made_up(random.Random(0), 16))
    about, heard = stream(corpus=source, train_limit=3, unit="syllable")
    expected, head = stream(corpus=source, limit=3, unit="syllable")
    assert about == expected and same(heard, head)


@pytest.mark.parametrize("inventory", [None, "abcdefghijx"])
def test_training_speech_that_is_cut_off_adds_no_units(tmp_path, inventory):
    source = saved(tmp_path / "all", [f"{letter}x" for letter in "jihgfedcba"])
    scenario = load_scenario(corpus=source, holdout=0.2, train_limit=3, inventory=inventory)
    corpus, test = prepare_input(scenario, read_input(scenario))
    symbols, both = corpus.about.inventory.symbols, concatenate([corpus.whole(""), test])
    said = corpus.about.inventory.spell(both.units.tolist())
    assert said == "".join("jihgfedcba"[line - 1] + "x" for line in both.lines)
    assert set(symbols) == set(inventory or said) and len(set(said)) == 6
