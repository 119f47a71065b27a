"""`corpus stats` and `corpus convert`."""

import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from click.testing import CliRunner
from support.corpus_views import load, said

import streamseg
from streamseg.cli.corpus import corpus
from streamseg.corpus import settings
from streamseg.corpus import write as convert
from streamseg.errors import InputError

TAGGED = "t ˈɛ ;esyll d i ;esyll ;eword ɡ ˌo ;esyll ;eword\nɡ ˌo ;esyll ;eword\n"


def invoke(*arguments):
    return CliRunner().invoke(corpus, arguments, catch_exceptions=False)


def test_the_options_are_the_settings():
    options = {option.name: option for option in corpus.commands["convert"].params}
    assert set(settings.CorpusSettings.__struct_fields__) <= set(options)
    assert tuple(options["format"].type.choices) == get_args(settings.Format)
    assert tuple(options["alphabet"].type.choices) == get_args(settings.Alphabet)
    assert tuple(options["to"].type.choices) == convert.FORMATS


def test_stats(save):
    path = save(TAGGED + ";eword\n")
    stats = json.loads(invoke("stats", path, "--json").stdout)
    expected = {"utterances": 2, "words": 3, "word_types": 2, "units": 8, "unit_types": 6}
    expected |= {"syllables": 4, "longest_utterance": 6, "longest_word": 4}
    expected |= {"one_word_utterances": 1, "left_out": {"no words": 1}}
    assert {name: stats[name] for name in expected} == expected
    assert "ɡo (2), tɛdi (1)" in invoke("stats", path).stdout


def test_escape_codes_do_not_reach_the_terminal(save):
    shown = CliRunner().invoke(corpus, ["stats", save("\x1b[2J a ;eword")], color=True).output
    assert "\\x1b[2J" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "first_line"),
    [
        ([], TAGGED.splitlines()[0]),
        (["--to", "characters"], "tˈɛ/di ɡˌo"),
        (["--to", "dotted", "--no-stress"], "t.ɛ|d.i ɡ.o"),
        (["--to", "prepared"], "t ɛ d i ɡ o"),
        (["--to", "prepared", "--unit", "syllable"], "tɛ di ɡo"),
        (["--to", "gold"], "tɛdi ɡo"),
    ],
)
def test_what_is_written(save, arguments, first_line):
    assert invoke("convert", save(TAGGED), *arguments).stdout.splitlines()[0] == first_line


@pytest.mark.parametrize("format", ["characters", "tagged", "dotted", "csv", "tsv"])
@pytest.mark.parametrize(
    "text", [TAGGED, "m ə t ˈa ;eword t ə ;eword", '; a = , " ;eword\n@ ;eword']
)
def test_conversion_round_trips(read, tmp_path, text, format):
    original = read(text)
    convert.convert(original, str(tmp_path / "out"), format)
    again = load(tmp_path / "out", format=format)
    assert said(again) == said(original) and again.about.inventory == original.about.inventory
    np.testing.assert_equal(again.content.stress, original.content.stress)
    np.testing.assert_equal(again.content.syllables, original.content.syllables)


def test_tables_keep_ages_and_the_order_of_children(read, tmp_path):
    original = read("gloss,age,child\nup,9,Al\nno,,Al\ngo,2.5,Bo\nhi,4,Bo\n")
    convert.convert(original, str(tmp_path / "out.csv"), None)
    again = load(tmp_path / "out.csv")
    assert said(again) == said(original)
    np.testing.assert_allclose(again.content.ages, original.content.ages)


def test_no_cell_is_a_formula(save):
    written = invoke("convert", save("=1+1 ;eword\n@ ;eword"), "--to", "csv").stdout
    assert [line[0] for line in written.splitlines()[1:]] == [" ", " "]


def test_stress_that_cannot_be_marked_gets_its_own_file(save, tmp_path):
    target = str(tmp_path / "out")
    result = invoke("convert", save("kIti D6"), target, "--stress", save("220011"))
    assert Path(f"{target}.stress").read_text() == "2200 11\n" and "--stress" in result.stderr


def test_nothing_is_lost_or_mangled(save, tmp_path):
    source, target = save("tʃ a ;eword"), save("precious")
    with pytest.raises(InputError, match="--force"):
        invoke("convert", source, target)
    with pytest.raises(InputError, match="'tʃ' would not be read back"):
        invoke("convert", source, target, "--to", "characters", "--force")
    with pytest.raises(InputError, match="cannot write"):
        invoke("convert", source, str(tmp_path / "no/folder"))
    assert Path(target).read_text("utf-8") == "precious"
    invoke("convert", source, target, "--force")
    assert Path(target).read_text("utf-8") == "tʃ a ;eword\n" and len(list(tmp_path.iterdir())) == 2


def test_no_input_is_overwritten_even_by_force(save, tmp_path):
    source, stress = save("kIti D6"), save("220011", "out.stress")
    recording = save("@Begin\n@Participants:\tMOT Mother\n*MOT:\tup .\n", "chat/a.cha")
    for read, target in ((source, source), (source, tmp_path / "out")):
        with pytest.raises(InputError, match="own input"):
            streamseg.convert_corpus(read, target, stress=stress, force=True)
    with pytest.raises(InputError, match="own input"):
        streamseg.convert_corpus(tmp_path / "chat", recording, force=True)
    assert Path(source).read_text() == "kIti D6" and not (tmp_path / "out").exists()


def test_the_functions_check_their_keywords(save):
    assert streamseg.corpus_stats(Path(save(TAGGED)), unit="syllable").units == 4
    with pytest.raises(InputError, match="Did you mean 'unit'"):
        streamseg.corpus_stats("nursery", units="syllable")
    with pytest.raises(InputError, match="syllables"):
        streamseg.corpus_stats("nursery", unit="syllables")
