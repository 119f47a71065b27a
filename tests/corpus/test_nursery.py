"""The synthetic, model-written nursery corpus and its generator."""

import math
import re
import runpy
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import linear_regression

import pytest
from rich.cells import cell_len

FOLDER = Path(__file__).parents[2] / "corpora" / "nursery"
TEXT = (FOLDER / "nursery.txt").read_text(encoding="utf-8")
# Utterances of words of syllables of phones.
UTTERANCES = [
    [
        tuple(tuple(syllable.split()) for syllable in word.split(";esyll")[:-1])
        for word in line.split(";eword")[:-1]
    ]
    for line in TEXT.splitlines()
]
WORDS = {word for utterance in UTTERANCES for word in utterance}
VOWEL = re.compile("[ˈˌ]?(aɪ|aʊ|eɪ|oʊ|ɔɪ|[iɪɛæɑɔʊuʌəɝɚ])")
CONSONANT = re.compile("tʃ|dʒ|[pbtdkɡfvθðszʃʒhmnŋlɹwj]")

# Each statistic's value in BR, and how far from it, as a fraction, nursery may be.
BR = {
    "words per utterance": (3.41, 0.05),
    "phonemes per utterance": (9.79, 0.05),
    "one-word utterances": (0.210, 0.05),
    "types": (1321, 0.15),
    "hapaxes": (419, 0.15),
    "Zipf slope": (-1.55, 0.15),
    "share of top 10": (0.253, 0.20),
    "share of top 100": (0.715, 0.05),
    "rare words heard in the last 20 utterances": (0.290, 0.20),
}


def share_of_rare_words_just_heard(utterances, counts):
    heard = [
        any(word in earlier for earlier in utterances[max(0, i - 20) : i])
        for i, utterance in enumerate(utterances)
        for word in utterance
        if counts[word] <= 50
    ]
    return sum(heard) / len(heard)


def statistics(utterances):
    """Of utterances whose words are sequences of phonemes."""
    counts = Counter(word for utterance in utterances for word in utterance)
    ranked = sorted(counts.values(), reverse=True)
    log_ranks = [math.log(rank + 1) for rank in range(len(ranked))]
    return {
        "words per utterance": counts.total() / len(utterances),
        "phonemes per utterance": sum(map(len, counts.elements())) / len(utterances),
        "one-word utterances": sum(len(words) == 1 for words in utterances) / len(utterances),
        "types": len(counts),
        "hapaxes": ranked.count(1),
        "Zipf slope": linear_regression(log_ranks, [math.log(n) for n in ranked]).slope,
        "share of top 10": sum(ranked[:10]) / counts.total(),
        "share of top 100": sum(ranked[:100]) / counts.total(),
        "rare words heard in the last 20 utterances": share_of_rare_words_just_heard(
            utterances, counts
        ),
    }


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(FOLDER / "generate.py"))


@pytest.fixture(scope="module")
def lexicon(generator):
    return generator["read_topics"]("lexicon.txt")


@pytest.fixture(scope="module")
def measured():
    phonemes = {w: tuple(p.lstrip("ˈˌ") for syllable in w for p in syllable) for w in WORDS}
    return statistics([[phonemes[word] for word in utterance] for utterance in UTTERANCES])


def test_generator_reproduces_the_file(generator):
    for name, text in generator["generate"]().items():
        assert text.split("\n") == (FOLDER / name).read_text(encoding="utf-8").split("\n")


def test_file_is_ten_thousand_tagged_lines():
    lines = TEXT.splitlines()
    assert len(lines) == 10_000
    assert all(re.fullmatch(r"((([^ ;]+ )+;esyll )+;eword )+", line + " ") for line in lines)


def test_every_symbol_is_one_cell_wide():
    assert unicodedata.is_normalized("NFC", TEXT)
    assert {cell_len(symbol) for symbol in set(TEXT) - {"\n"}} == {1}


def test_every_syllable_has_exactly_one_vowel():
    for syllable in {syllable for word in WORDS for syllable in word}:
        (nucleus,) = (phone for phone in syllable if not CONSONANT.fullmatch(phone))
        assert VOWEL.fullmatch(nucleus), syllable


def test_longer_words_have_one_primary_stress():
    for word in WORDS:
        primaries = sum(phone.startswith("ˈ") for syllable in word for phone in syllable)
        assert primaries == 1 or (primaries == 0 and len(word) == 1), word


@pytest.mark.parametrize("name", BR)
def test_statistic_is_near_br(measured, name):
    value, tolerance = BR[name]
    assert measured[name] == pytest.approx(value, rel=tolerance)


def test_quoted_statistics_are_those_of_br(data):
    lines = (data / "br" / "br-phono.txt").read_text(encoding="utf-8").splitlines()
    quoted = {name: value for name, (value, _) in BR.items()}
    assert statistics([line.split() for line in lines]) == pytest.approx(quoted, rel=0.005)


def test_no_word_has_two_pronunciations(generator, lexicon):
    given = {
        tuple(entry)
        for topic in lexicon.values()
        for word_class in topic.values()
        for entry in generator["entries"](word_class)
        if len(entry) > 1
    }
    assert [word for word, n in Counter(word for word, _ in given).items() if n > 1] == []


@pytest.mark.parametrize(
    ("spelling", "ipa"),
    [
        ("cat+s", "kˈæts"),
        ("dog+s", "dˈɔɡz"),
        ("horse+s", "hˈɔɹ.sɪz"),
        ("foot+s", "fˈit"),
        ("baby's", "bˈeɪ.biz"),
        ("jump+ed", "dʒˈʌmpt"),
        ("hug+ed", "hˈʌɡd"),
        ("pat+ed", "pˈæ.tɪd"),
        ("jump+ing", "dʒˈʌm.pɪŋ"),
        ("sing+ing", "sˈɪŋ.ɪŋ"),
        ("go+ing", "ɡˈoʊ.ɪŋ"),
        ("banana", "bə.nˈæ.nə"),
        ("the", "ðə"),
    ],
)
def test_pronunciation(generator, lexicon, spelling, ipa):
    word = generator["pronounce"](spelling, generator["read_pronunciations"](lexicon))
    assert ".".join(map("".join, word)) == ipa


def test_a_becomes_an_before_a_vowel(generator, lexicon):
    pronunciations = generator["read_pronunciations"](lexicon)
    words = generator["with_an"](["a", "egg", "a", "cup"], pronunciations)
    assert generator["transcribe"](words, pronunciations) == (
        "ə n ;esyll ;eword ˈɛ ɡ ;esyll ;eword ə ;esyll ;eword k ˈʌ p ;esyll ;eword"
    )


def test_endings_are_spelled_as_in_english(generator):
    words = "brush+s kitty+s toy+s hop+ing fix+ed dance+ed see+ing ride+ing foot+s"
    spelled = " ".join(map(generator["spell"], words.split()))
    assert spelled == "brushes kitties toys hopping fixed danced seeing riding feet"
