import random
import re

import pytest
from support.corpus_views import digits, notes, said, vowels

from streamseg.corpus.storage import pieces
from streamseg.errors import InputError


def test_marks_are_used_without_knowing_the_vowels(read):
    corpus = read("pVp/i nYs\n", unit="syllable")
    assert said(corpus) == ["pVp.i nYs"]
    assert corpus.about.inventory.unit == "syllable" and corpus.about.inventory.vowels is None
    # One of three guessed words is among the two true ones.
    assert "word F 40.0" in notes(corpus)
    with pytest.raises(InputError, match="needs the vowels"):
        read("pVp/i nYs\n", unit="syllable", syllabify="word")


def test_maximal_onset_keeps_every_phone(read, save):
    stress = save("2200000 2222 22\n2\n")
    corpus = read("Ekstr6z strO hm\nS\n", unit="syllable", syllabify="word", stress=stress)
    assert said(corpus) == ["Ek.str6z strO hm", "S"]
    assert digits(corpus.content.stress) == "20222"
    assert vowels(corpus) == ["Ek", "str6z", "strO"]


def test_syllables_across_the_utterance_go_to_the_word_of_their_nucleus(read):
    corpus = read("tIk It s &t\nkIt\nS\n", unit="syllable", syllabify="utterance")
    assert said(corpus) == ["tI kIts &t", "kIt", "S"]
    assert "2 word boundaries fell inside" in notes(corpus)


def reference(stretch, onsets):
    consonants = re.split("[aI]", stretch)
    text = consonants[0]
    for index, vowel in enumerate(re.findall("[aI]", stretch), 1):
        cluster = consonants[index]
        if index < len(consonants) - 1:
            cut = min(i for i in range(len(cluster) + 1) if cluster[i:] in onsets | {""})
            cluster = f"{cluster[:cut]}.{cluster[cut:]}"
        text += vowel + cluster
    return text


@pytest.mark.parametrize("seed", range(10))
def test_maximal_onset_agrees_with_a_plain_reference(read, monkeypatch, seed):
    monkeypatch.setattr(pieces, "PIECE_UTTERANCES", 7)
    rng = random.Random(seed)
    lines = [
        ["".join(rng.choices("ptsraI", k=rng.randint(1, 7))) for _ in range(rng.randint(1, 4))]
        for _ in range(20)
    ]
    text = "\n".join(map(" ".join, lines))

    def onsets(stretches):
        return {match[1] for s in stretches if (match := re.match("([ptsr]*)[aI]", s))}

    legal = onsets(word for line in lines for word in line)
    expected = [" ".join(reference(word, legal) for word in line) for line in lines]
    assert said(read(text, alphabet="br", unit="syllable", syllabify="word")) == expected
    legal = onsets(map("".join, lines))
    found = said(read(text, alphabet="br", unit="syllable"))
    assert [line.replace(" ", ".") for line in found] == [
        reference("".join(line), legal) for line in lines
    ]
